import type { Cluster } from "../plugin/index.ts";
import type { Rope } from "../text/rope.ts";
import type { Reading } from "./reading.ts";

/** What a format knows about a template from the files around it, and from the target. */
export interface Template {
  /** Whether a condition holds. Undefined when the values decide. */
  readonly decide: (condition: string) => boolean | undefined;
  /** The text with the named templates that it includes written out. */
  expand(text: string): string;
  /** Makes the further edits that a document needs once its object has moved to another version. */
  afterMove(rope: Rope, reading: Reading, cluster: Cluster): Rope;
}
