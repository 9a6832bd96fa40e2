import type { Output } from "../types.ts";

/** Prints a JSON array one item to a line, as the items come, between the text that goes before and after it. */
export function streamedList(output: Output, before: string) {
  let started = false;
  return {
    /** Each item is JSON already. */
    add(items: Iterable<string>): void {
      const lines = [...items].join(",\n");
      if (lines === "") return;
      output.write(`${started ? "," : `${before}[`}\n${lines}`);
      started = true;
    },
    end(after: string): void {
      output.write(`${started ? "\n" : `${before}[`}]${after}\n`);
    },
  };
}
