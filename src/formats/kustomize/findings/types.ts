import type { Settings } from "../../../engine/types.ts";
import type { Severity } from "../../../plugin/index.ts";
import type { Build } from "../build/index.ts";
import type { Attempt } from "../fix/attempt.ts";
import type { Baseline } from "../fix/baseline.ts";
import type { Pair } from "../fix/compare.ts";
import type { Snippet } from "../read/snippets.ts";

export interface FixedTree {
  readonly baseline: Baseline;
  readonly attempt: Attempt;
  /** After the fixes. */
  readonly builds: readonly Build[];
  readonly pairs: readonly Pair[];
  readonly settings: Settings;
}

/** A notice at a snippet of the original files. */
export type TreeNotice = ({ topic: string } | { check: string }) & {
  readonly at: Snippet;
  readonly severity: Severity;
  /** Empty for what is only counted. */
  readonly message: string;
  readonly notes?: readonly string[];
  readonly object?: string;
  /** It also counts as not checked, for this reason. */
  readonly unchecked?: string;
};
