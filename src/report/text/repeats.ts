import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { place } from "../words.ts";
import { showCause } from "./finding.ts";
import type { Style } from "./style.ts";

const SHOWN_IN_FULL = 3;
const PLACES_LISTED = 5;

/** Gathers findings that say the same as earlier ones, to list them once at the end. */
export class Repeats {
  readonly #groups = new Map<string, { count: number; places: string[] }>();
  readonly #style: Style;

  constructor(style: Style) {
    this.#style = style;
  }

  /** True when the finding is kept for the end, and so is not to be printed now. */
  hold(finding: TracedFinding, listEveryPlace: boolean): boolean {
    const cause = showCause(finding, this.#style);
    let group = this.#groups.get(cause);
    if (!group) {
      group = { count: 0, places: [] };
      // A copy, as a piece of a file's text would keep all of it in memory.
      this.#groups.set(structuredClone(cause), group);
    }
    if (++group.count <= SHOWN_IN_FULL) return false;
    if (listEveryPlace || group.places.length < PLACES_LISTED) {
      group.places.push(structuredClone(visible(`${place(finding)}  ${finding.object ?? ""}`.trimEnd())));
    }
    return true;
  }

  show(): string {
    let text = "";
    for (const [cause, { count, places }] of this.#groups) {
      if (places.length === 0) continue;
      const held = count - SHOWN_IN_FULL;
      text += `\n${this.#style.bold(`${held} more like this`)}  ${cause}`;
      for (const listed of places) text += `    ${listed}\n`;
      if (held > places.length) text += this.#style.dim(`    and ${held - places.length} more (--verbose shows all)\n`);
    }
    return text;
  }
}
