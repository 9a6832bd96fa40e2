import { isAbsolute } from "node:path";
import { parseArgs } from "node:util";
import { realPathOf } from "./disk.ts";

export interface Options {
  /** The command's flags that hold for every project. */
  readonly flags: readonly string[];
  /** The folders whose configs may run plugins. */
  readonly trusted: readonly string[];
}

const [SWITCH, VALUES] = [{ type: "boolean" }, { type: "string", multiple: true }] as const;

/** None of them takes a path: an editor starts the server in each repository, which would then supply that file. */
const COMMAND_FLAGS = {
  target: VALUES,
  strict: SWITCH,
  only: VALUES,
  skip: VALUES,
  with: VALUES,
  option: VALUES,
  "no-baseline": SWITCH,
  "trust-config": SWITCH,
};

/** Some editors add `--stdio` and `--clientProcessId` unasked. */
const OPTIONS = { ...COMMAND_FLAGS, trust: VALUES, stdio: SWITCH, clientProcessId: VALUES };

export function parseOptions(args: readonly string[]): Options {
  const { tokens, values } = parseStrictly(args);
  const relative = values.trust?.find((folder) => !isAbsolute(folder));
  if (relative !== undefined) throw new Error(`--trust needs a folder's absolute path, not "${relative}".`);
  const flags = tokens.flatMap((token) => {
    if (token.kind !== "option" || !Object.hasOwn(COMMAND_FLAGS, token.name)) return [];
    return token.value === undefined ? token.rawName : `${token.rawName}=${token.value}`;
  });
  return { flags, trusted: values.trust?.map(realPathOf) ?? [] };
}

function parseStrictly(args: readonly string[]) {
  try {
    return parseArgs({ args: [...args], options: OPTIONS, tokens: true });
  } catch (cause) {
    const names = [...Object.keys(COMMAND_FLAGS), "trust", "stdio"].map((name) => `--${name}`).join(", ");
    const [problem] = (cause as Error).message.split(/\.\s/);
    throw new Error(`${problem}. manifix lsp speaks on stdin and stdout, and takes ${names}.`, { cause });
  }
}
