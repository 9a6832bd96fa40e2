import { parseArgs } from "node:util";
import { refuse } from "../run/errors.ts";
import { suggest } from "../text/suggest.ts";
import { FLAGS, type Flags } from "./flags.ts";

export interface Parsed {
  readonly flags: Flags;
  readonly paths: readonly string[];
  /** The first of `paths`, unless `--` before it says that it can only be a path. */
  readonly command: string | undefined;
}

/** yargs prints the help and completes, but building it would add a third to every start. */
export function parse(args: readonly string[]): Parsed {
  // Node takes a millisecond to load its parser.
  if (args.length === 0) return { flags: {}, paths: [], command: undefined };
  const options = Object.fromEntries(
    [...FLAGS].map(([name, { kind, short }]) => {
      return [name, { type: kind === "switch" ? "boolean" : "string", ...(short && { short }) } as const];
    }),
  );
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const flags: Record<string, true | string | string[]> = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const flag = FLAGS.get(name) ?? refuseUnknown(name, rawName);
    if (flag.kind === "switch") {
      if (value !== undefined && value !== "true" && value !== "false") refuse(`${rawName} takes no value`);
      if (value === "false") delete flags[name];
      else flags[name] = true;
      continue;
    }
    const values = flag.kind === "names" ? value?.split(/[\s,]+/).filter(Boolean) : [value ?? ""];
    if (!value || !values?.length || (!inlineValue && /^-\D/.test(value))) refuse(`${rawName} needs a value`);
    if (flag.choices && !flag.choices.includes(value)) {
      refuse(`${rawName} cannot be "${value}": choose from ${flag.choices.join(", ")}`);
    }
    flags[name] = flag.kind === "value" ? value : [...((flags[name] as string[] | undefined) ?? []), ...values];
  }
  const first = tokens.find(({ kind }) => kind !== "option");
  return { flags: flags as Flags, paths: positionals, command: first?.kind === "positional" ? first.value : undefined };
}

/** What other tools call these flags. */
const KNOWN_ELSEWHERE = new Map([
  ["dry-run", "a run without --write is a dry run"],
  ["fix", "did you mean --write?"],
  ["in-place", "did you mean --write?"],
  ["env-file", "did you mean --dotenv?"],
  ["output-version", "name the cluster's release with --target"],
  ["f", "give paths without a flag"],
  ["R", "folders are always searched in full"],
]);

function refuseUnknown(name: string, written: string): never {
  const names = [...FLAGS.keys()].map((each) => `--${each}`);
  const nearest = suggest(written, names);
  const hint = KNOWN_ELSEWHERE.get(name) ?? (nearest.endsWith("?") ? nearest : "see manifix --help");
  return refuse(`unknown flag ${written}: ${hint}`);
}
