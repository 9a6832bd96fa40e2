import { resolve } from "node:path";
import { causeOf, UsageError } from "../run/errors.ts";
import { type Input, toInput } from "../run/input.ts";
import { displayName } from "../run/paths.ts";
import { readAll } from "../run/read.ts";
import type { Flags } from "./flags.ts";
import { parse } from "./parse.ts";

export interface Stdin {
  readonly input: Input;
  /** Set for a KRM function's `ResourceList`: what its `functionConfig` asks for. */
  readonly functionFlags: Flags | undefined;
}

export async function readStdin(filename: string | undefined): Promise<Stdin> {
  let bytes: Buffer;
  try {
    bytes = readAll(0);
  } catch (error) {
    throw new UsageError(`cannot read stdin: ${causeOf(error)}`);
  }
  const name = filename === undefined ? "<stdin>" : displayName(filename);
  const input = toInput({ name, real: resolve(name), named: true }, bytes);
  const text = input.decoded?.text;
  const list = text?.includes("ResourceList") ? (await import("./krm.ts")).readResourceList(text) : undefined;
  return { input, functionFlags: list && parse(list.flags).flags };
}
