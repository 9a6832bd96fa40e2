/** One kind in one built-in API version. Releases are written "1.22". */
export interface Api {
  readonly apiVersion: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** The plural that RBAC and webhook rules use. */
  readonly resource: string;
  readonly introduced: string;
  readonly deprecated?: string;
  /** The first release that no longer serves it. */
  readonly removed?: string;
}

/** What a cluster takes in one field of a built-in kind. */
export interface Schema {
  readonly type:
    | "object"
    | "array"
    | "string"
    | "integer"
    | "number"
    | "boolean"
    | "int-or-string"
    | "quantity"
    | "any";
  /** Narrows an integer to 32 bits, or a string to base64 or to an RFC 3339 time. */
  readonly format?: "int32" | "byte" | "date-time";
  /** The name of an object's Go type, such as "Container" or "ObjectMeta". */
  readonly name?: string;
  /** An object's declared fields. It has no prototype, so any key is safe to look up. */
  readonly fields?: Readonly<Record<string, Schema>>;
  /** The values of an object with free keys, such as labels. */
  readonly values?: Schema;
  readonly items?: Schema;
  readonly enum?: readonly string[];
  /**
   * The fields that the newest real server to have this type publishes as required. It may still take an object
   * without one, where it has a default or an empty value will do.
   */
  readonly required?: readonly string[];
  /** The fields that only later releases have, each with the first that has it. It has no prototype. */
  readonly laterFields?: Readonly<Record<string, string>>;
  /** The values of `enum` that only later releases have, each with the first that has it. It has no prototype. */
  readonly laterEnum?: Readonly<Record<string, string>>;
}

/** The target cluster, and the built-in APIs of every release. */
export interface Cluster {
  /** The target release, such as "1.31". */
  readonly release: string;
  /** Nobody named the release, so the real cluster may be newer: what only a later release has is then no fault. */
  readonly assumed: boolean;
  atLeast(release: string): boolean;
  serves(apiVersion: string, kind: string): boolean;
  /** The first release that has this API, if that is later than the target. */
  laterRelease(apiVersion: string, kind: string): string | undefined;
  /** Undefined for a custom resource, and for a pair that never existed. */
  api(apiVersion: string, kind: string): Api | undefined;
  /** Every version that a kind has had, in any group; with no kind, every built-in API. */
  apis(kind?: string): readonly Api[];
  /**
   * The best version of this API that the target serves, following moves between groups. That may be the API itself.
   * Undefined when the target serves none.
   */
  successor(api: Api): Api | undefined;
  /** The fields of a kind in the target, or in another release. */
  schema(apiVersion: string, kind: string, release?: string): Schema | undefined;
}
