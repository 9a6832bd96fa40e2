// What the formats ask about a finding.
import type { TracedFinding } from "../engine/types.ts";
import type { Check } from "../plugin/index.ts";
import type { RenderOptions } from "./types.ts";

/** It is a fix that is part of the result, and not a consequence of one. */
export function isFixed({ applied, consequence }: TracedFinding): boolean {
  return applied && !consequence;
}

export function isWritten(finding: TracedFinding, { mode }: RenderOptions): boolean {
  return mode === "write" && isFixed(finding);
}

/** It is a reason for `--fail-on` to fail. */
export function isFailure({ severity, consequence }: TracedFinding, { failOn }: RenderOptions): boolean {
  return failOn !== undefined && !consequence && (severity === "error" || severity === failOn);
}

export function checksById(transforms: RenderOptions["transforms"]): Map<string, Check> {
  return new Map(
    transforms.flatMap(({ name, checks = {} }) => {
      return Object.entries(checks).map(([key, check]) => [`${name}/${key}`, check] as const);
    }),
  );
}

/** Tells apart the findings of one file. */
export function identity({ line, column, check, message }: TracedFinding): string {
  return `${line}:${column} ${check} ${message}`;
}

/** `object` is such as `Secret/db`. */
export function isSecret(object: string | undefined): boolean {
  return /^Secret(?:\/|$)/.test(object ?? "");
}
