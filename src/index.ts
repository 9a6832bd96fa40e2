// The library. All that is exported here is a promise: test/public-types.test.ts fails when it changes.
import { fixText } from "./engine/fix.ts";
import { hostFor } from "./formats/hosts.ts";
import type { Severity, Transform } from "./plugin/index.ts";
import { chooseSettings } from "./run/settings.ts";

export * from "./plugin/index.ts";

export interface FixOptions {
  /** Names the text in findings, and its ending tells YAML from Terraform and Markdown. Default: `input.yaml`. */
  readonly filename?: string;
  /** The cluster's release, such as "1.31". Default: the newest one verified against a real server. */
  readonly target?: string;
  /** Also apply fixes that may change behaviour. */
  readonly unsafe?: boolean;
  /** Run these transforms and no others. */
  readonly only?: readonly string[];
  readonly skip?: readonly string[];
  /** The packs to turn on, such as "cert-manager". */
  readonly with?: readonly string[];
  readonly plugins?: readonly Transform[];
  /** By transform, then by option. */
  readonly options?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** Turns substitution on. A name whose value is undefined is unset, so `process.env` will do. */
  readonly variables?: Readonly<Record<string, string | undefined>>;
}

export interface Finding {
  readonly file: string;
  /** The line and the column count from 1, in the original text. */
  readonly line: number;
  readonly column: number;
  /** A transform's name, or `syntax` for text that cannot be read. */
  readonly transform: string;
  readonly severity: Severity;
  readonly message: string;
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
  const { filename = "input.yaml", variables, ...choices } = options;
  const settings = chooseSettings({ ...choices, variables: variables && setVariables(variables) });
  const result = fixText({ text, file: filename, host: await hostFor(filename) }, settings);
  return { text: result.text, findings: result.findings.map(publicFinding) };
}

function setVariables(variables: NonNullable<FixOptions["variables"]>): Map<string, string> {
  return new Map(Object.entries(variables).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}

function publicFinding({ file, line, column, transform, severity, message, fix, applied, object }: Finding): Finding {
  return { file, line, column, transform, severity, message, fix, applied, ...(object !== undefined && { object }) };
}
