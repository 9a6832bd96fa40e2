import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { position } from "../words.ts";
import { showCause } from "./finding.ts";
import type { Style } from "./style.ts";

const SHOWN_IN_FULL = 3;
const POSITIONS_LISTED = 5;

/** Gathers findings that say the same as earlier ones, to list them once at the end. */
export class Repeats {
  readonly #groups = new Map<string, { count: number; cause: string; positions: string[] }>();
  readonly #style: Style;

  constructor(style: Style) {
    this.#style = style;
  }

  /** True when the finding is kept for the end, and so is not to be printed now. */
  hold(finding: TracedFinding, listEveryPosition: boolean): boolean {
    const { check, severity, fix, applied, consequence = false, message, notes = "" } = finding;
    const key = `${check} ${severity} ${fix} ${applied} ${consequence} ${message} ${notes}`;
    let group = this.#groups.get(key);
    if (!group) {
      group = { count: 0, cause: "", positions: [] };
      // What is kept is copied, as a slice of a file's text would keep all of it in memory.
      this.#groups.set(structuredClone(key), group);
    }
    if (++group.count <= SHOWN_IN_FULL) return false;
    group.cause ||= structuredClone(showCause(finding, this.#style));
    if (listEveryPosition || group.positions.length < POSITIONS_LISTED) {
      group.positions.push(structuredClone(visible(`${position(finding)}  ${finding.object ?? ""}`.trimEnd())));
    }
    return true;
  }

  show(): string {
    let text = "";
    for (const { count, cause, positions } of this.#groups.values()) {
      if (positions.length === 0) continue;
      const held = count - SHOWN_IN_FULL;
      const unlisted = held - positions.length;
      text += `\n${this.#style.bold(`${held} more like this`)}  ${cause}`;
      for (const listed of positions) text += `    ${listed}\n`;
      if (unlisted > 0) text += this.#style.dim(`    and ${unlisted} more (--verbose shows all)\n`);
    }
    return text;
  }
}
