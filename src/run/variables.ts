import { decode } from "../text/encoding.ts";
import { parseDotenv } from "./dotenv.ts";
import { UsageError } from "./errors.ts";
import { readSettingsFile } from "./read.ts";

export interface VariableSources {
  readonly env: boolean;
  readonly dotenv: readonly string[];
  /** Each is `NAME=VALUE`. */
  readonly set: readonly string[];
}

/** Undefined when no source is asked for. `set` beats `env`, which beats the files; a later file beats an earlier. */
export function loadVariables({ env, dotenv, set }: VariableSources): ReadonlyMap<string, string> | undefined {
  if (!env && dotenv.length === 0 && set.length === 0) return undefined;
  return new Map([
    ...dotenv.flatMap((file) => [...parseDotenv(readText(file), file)]),
    ...(env ? Object.entries(process.env).map(([name, value = ""]) => [name, value] as const) : []),
    ...set.map(parseAssignment),
  ]);
}

function readText(file: string): string {
  let bytes: Buffer;
  try {
    bytes = readSettingsFile(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(`cannot read the --dotenv file ${file}: ${code === "ENOENT" ? "no such file" : message}`);
  }
  const text = decode(bytes)?.text;
  // UTF-16 without a byte order mark decodes as UTF-8 with a NUL beside each letter.
  if (text === undefined || text.includes("\0")) {
    throw new UsageError(`the --dotenv file ${file} is not UTF-8 text: save it as UTF-8`);
  }
  return text;
}

function parseAssignment(argument: string, index: number): [string, string] {
  const name = /^[A-Za-z_]\w*(?==)/.exec(argument)?.[0];
  // The argument is not repeated: it may be a secret that lost its name.
  if (name === undefined) {
    throw new UsageError(`--set number ${index + 1} is not NAME=VALUE, with a name of letters, digits and underscores`);
  }
  return [name, argument.slice(name.length + 1)];
}
