import type { Path, Value } from "../../../src/plugin/index.ts";
import type { Ingress, Location } from "../nginx/ingress.ts";
import type { Certificate } from "../nginx/server.ts";
import type { Reasons } from "../reasons.ts";
import type { Run } from "../run.ts";

export type Data = { readonly [key: string]: Value };

/** What every step of one Ingress's conversion works with. */
export interface Work {
  readonly ingress: Ingress;
  readonly run: Run;
  readonly reasons: Reasons;
}

export interface Filter {
  readonly value: Data;
  /** The annotation whose comments it takes. */
  readonly from?: string;
}

export interface Rule {
  readonly matches: readonly Data[];
  readonly filters: readonly Filter[];
  /** None for a redirect. */
  readonly backendRefs: readonly Data[];
  readonly timeouts?: Data | undefined;
  /** The path whose comments it takes. */
  readonly from?: Location | undefined;
  /** A comment for a rule that the Ingress did not spell out. */
  readonly comment?: string;
}

/** One hostname, with what it answers. */
export interface Site {
  /** Empty for every host that has no site of its own. */
  readonly host: string;
  readonly at: Path | undefined;
  readonly kind: "HTTPRoute" | "GRPCRoute" | "TLSRoute";
  readonly certificate: Certificate | undefined;
  readonly rules: readonly Rule[];
  /** The rules for plain HTTP, where they are others than for HTTPS. */
  readonly plainRules: readonly Rule[] | undefined;
}

/** A new object, with the fields of the Ingress whose comments it takes. */
export interface NewObject {
  readonly value: Data;
  readonly comments: readonly { readonly path: Path; readonly from?: Path; readonly text?: string }[];
}

/** Leaves out what is undefined or an empty list. */
export function compact(fields: { readonly [key: string]: Value | undefined }): Data {
  const isEmpty = (value: Value | undefined) => value === undefined || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Data;
}

export const HOSTNAME = /^(?=.{1,253}$)[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/;
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,256}$/;
