import type { Output } from "../report/index.ts";

const SHOWN_AFTER_MS = 500;
const REDRAWN_EVERY_MS = 100;
const BAR_WIDTH = 24;

export interface Progress {
  /** One more file is done. */
  tick(): void;
  /** Takes the bar off the screen until a later tick. */
  clear(): void;
}

/** A bar for long runs on a terminal. The work is synchronous, so ticks draw it and not a timer. */
export function createProgress(total: number, stderr: Output, now = Date.now): Progress {
  let done = 0;
  let drawn = false;
  let due = now() + SHOWN_AFTER_MS;
  return {
    tick() {
      done++;
      if (!stderr.isTTY || done >= total || now() < due) return;
      const bar = "█".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
      // A line that wraps could not be erased.
      stderr.write(`\r${`${bar} ${done}/${total} files`.slice(0, (stderr.columns || 80) - 1)}`);
      drawn = true;
      due = now() + REDRAWN_EVERY_MS;
    },
    clear() {
      if (drawn) stderr.write("\r\u001b[K");
      drawn = false;
    },
  };
}
