import { fixText } from "../engine/fix.ts";
import type { Result, Settings } from "../engine/types.ts";
import { formatOf } from "./formats.ts";
import { type Input, notText } from "./input.ts";

/** Files that are fixed and written as one: most often a single file. */
export interface Job {
  readonly inputs: readonly Input[];
  /** Each result's `file` is an input's `name`. */
  fix(settings: Settings): Result[];
}

export async function jobFor(input: Input): Promise<Job> {
  const { name: file, decoded } = input;
  const format = await formatOf(file);
  return {
    inputs: [input],
    fix: (settings) => [decoded ? fixText({ text: decoded.text, file, format }, settings) : notText(input)],
  };
}
