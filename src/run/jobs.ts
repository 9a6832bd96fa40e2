import { fixText } from "../engine/fix.ts";
import type { Result, Settings } from "../engine/types.ts";
import { hostFor } from "../formats/hosts.ts";
import { type Input, notText } from "./input.ts";

/** Files that are fixed and written as one: most often a single file. */
export interface Job {
  readonly inputs: readonly Input[];
  /** Each result's `file` is an input's `name`. */
  fix(settings: Settings): Result[];
}

export async function jobFor(input: Input): Promise<Job> {
  const { name: file, decoded } = input;
  const host = await hostFor(file);
  return {
    inputs: [input],
    fix: (settings) => [decoded ? fixText({ text: decoded.text, file, host }, settings) : notText(input)],
  };
}
