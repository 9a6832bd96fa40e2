import { jsonText } from "../escape.ts";
import type { Output } from "../types.ts";

/** Prints a JSON array one item to a line, as the items come, between the text that goes before and after it. */
export function streamedList(output: Output, before: string) {
  let started = false;
  return {
    add(items: readonly unknown[]): void {
      if (items.length === 0) return;
      output.write(`${started ? "," : `${before}[`}\n${items.map(jsonText).join(",\n")}`);
      started = true;
    },
    end(after: string): void {
      output.write(`${started ? "\n" : `${before}[`}]${after}\n`);
    },
  };
}
