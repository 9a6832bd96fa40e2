import type { Path, Placement, Replacement, SetOptions, Value } from "../../plugin/index.ts";
import type { Strand } from "../../text/rope.ts";

/** What an `Edit` of the public contract holds. */
export type Operation = { readonly path: Path } & (
  | { readonly op: "set"; readonly value: Value; readonly options?: SetOptions; readonly ifAbsent?: boolean }
  | { readonly op: "unquoted"; readonly text: string }
  | { readonly op: "replace"; readonly replacements: readonly Replacement[] }
  | { readonly op: "remove" }
  | { readonly op: "rename"; readonly key: string }
  | { readonly op: "move" | "copy"; readonly to: Path; readonly placement?: Placement }
  | { readonly op: "append"; readonly value: Value }
);

export const OPERATIONS: readonly string[] = [
  "set",
  "unquoted",
  "replace",
  "remove",
  "rename",
  "move",
  "copy",
  "append",
];

/** The text that some edits give, and the value that it must read back as. */
export interface Rewrite {
  readonly strands: readonly Strand[];
  readonly expected: Value;
}
