// The library. All that is exported here is a promise: test/public-types.test.ts fails when it changes.

import type { TracedFinding } from "./engine/types.ts";
import type { Severity, Transform } from "./plugin/index.ts";
import { settingsFor } from "./run/fix-options.ts";
import { formatOf } from "./run/formats.ts";
import { fixFile } from "./run/jobs.ts";

export * from "./plugin/index.ts";

export interface FixOptions {
  /** Names the text in findings, and its ending tells YAML from Terraform and Markdown. Default: `input.yaml`. */
  readonly filename?: string;
  /** The cluster's release, such as "1.31". Default: the newest one verified against a real server. */
  readonly target?: string;
  /** Also apply fixes that may change behaviour. */
  readonly unsafe?: boolean;
  /** Make errors of what kubectl's strict validation refuses, such as unknown fields. */
  readonly strict?: boolean;
  /** Run these transforms or checks and no others. */
  readonly only?: readonly string[];
  readonly skip?: readonly string[];
  /** The packs to turn on, such as "cert-manager", and the fixes that wait to be asked for. */
  readonly with?: readonly string[];
  readonly plugins?: readonly Transform[];
  /** By transform, then by option. */
  readonly options?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** Turns substitution on. A name whose value is undefined is unset, so `process.env` will do. */
  readonly variables?: Readonly<Record<string, string | undefined>>;
  /** YAML or JSON that holds CustomResourceDefinitions, to check custom resources against. */
  readonly crds?: string;
  /** YAML or JSON that holds the objects as the cluster has them, such as the output of `kubectl get -o yaml`. */
  readonly live?: string;
}

export interface Finding {
  readonly file: string;
  /** The line and the column count from 1, in the original text. */
  readonly line: number;
  readonly column: number;
  /** A transform's name, or `syntax` for text that cannot be read. */
  readonly transform: string;
  /** The check's id, such as `deprecated-field/node-label`. The transform's name, if that has no checks. */
  readonly check: string;
  readonly severity: Severity;
  readonly message: string;
  /** Further sentences, such as what else the fix changes. */
  readonly notes?: readonly string[];
  readonly fix: "safe" | "unsafe" | null;
  /** The fix is part of the result. An error remains when this is false. */
  readonly applied: boolean;
  /** Such as `Deployment/web`. */
  readonly object?: string;
}

export interface FixResult {
  readonly text: string;
  /** In the order of their positions. */
  readonly findings: readonly Finding[];
}

/**
 * Fixes the manifests in one file's text. It reads no file, no config and no environment variable.
 * A fault in the text is a finding. The promise rejects only for a bad option or a transform that fails.
 */
export async function fix(text: string, options: FixOptions = {}): Promise<FixResult> {
  if (typeof text !== "string") throw new TypeError('fix() takes a string: read the file with the "utf8" encoding');
  const settings = settingsFor(options);
  const { filename = "input.yaml" } = options;
  const result = fixFile({ text, file: filename, format: await formatOf(filename) }, settings);
  return { text: result.text, findings: result.findings.map(publicFinding) };
}

function publicFinding(finding: TracedFinding): Finding {
  const { file, line, column, transform, check, severity, message, notes, fix, applied, object } = finding;
  const optional = { ...(notes && { notes }), ...(object !== undefined && { object }) };
  return { file, line, column, transform, check, severity, message, fix, applied, ...optional };
}
