import { fixText } from "../engine/fix.ts";
import type { Finding, Settings, Source } from "../engine/types.ts";
import { visible } from "../report/escape.ts";
import { UsageError } from "../run/errors.ts";
import { formatOf } from "../run/formats.ts";
import type { Job } from "../run/jobs.ts";
import { variableUses } from "../run/settings.ts";
import { remembered } from "../text/remembered.ts";
import { stderr, stdout } from "./output.ts";

interface Use {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** It has a value even when the variable is not set, as `${NAME:-default}` does. */
  readonly optional: boolean;
}

interface Listed {
  readonly name: string;
  readonly set: boolean;
  readonly uses: readonly Use[];
}

/** Prints each variable, whether it is set and where it is used. Exits with 1 if a manifest cannot be read. */
export async function listVariables(
  jobs: Iterable<Job> | AsyncIterable<Job>,
  settings: Settings,
  format: string,
): Promise<number> {
  if (format !== "text" && format !== "json") throw new UsageError(`--list-vars prints text or json, not ${format}`);
  const { cluster, options, variables = new Map<string, string>() } = settings;
  const uses = new Map<string, Use[]>();
  const unreadable: Finding[] = [];

  for await (const source of sourcesOf(jobs)) {
    for (const finding of fixText(source, { cluster, options, variables, transforms: [variableUses] }).findings) {
      const { file, line, column, message, transform, severity } = finding;
      if (transform === "syntax" && severity !== "note") unreadable.push(finding);
      if (transform !== variableUses.name) continue;
      // The message is the variable's name, with a question mark if this use is optional.
      const name = message.replace("?", "");
      remembered(uses, name, () => []).push({ file, line, column, optional: name !== message });
    }
  }

  const listed = [...uses.keys()]
    .sort()
    .map((name) => ({ name, set: variables.has(name), uses: uses.get(name) ?? [] }));
  stdout.write(format === "json" ? `${JSON.stringify({ version: 1, variables: listed }, null, 2)}\n` : table(listed));
  for (const { file, line, column, message } of unreadable) {
    stderr.write(`${visible(`${file}:${line}:${column}: ${message}`)}\n`);
  }
  return unreadable.some(({ severity }) => severity === "error") ? 1 : 0;
}

async function* sourcesOf(jobs: Iterable<Job> | AsyncIterable<Job>): AsyncGenerator<Source> {
  for await (const { inputs } of jobs) {
    for (const { name, decoded } of inputs) {
      if (decoded) yield { text: decoded.text, file: name, format: await formatOf(name) };
    }
  }
}

function table(listed: readonly Listed[]): string {
  const width = listed.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const rows = listed.map(({ name, set, uses }) => {
    const lines = new Set(uses.map(({ file, line }) => visible(`${file}:${line}`)));
    const state = set ? "set" : uses.every(({ optional }) => optional) ? "default" : "unset";
    return `${name.padEnd(width)}  ${state.padEnd("default".length)}  ${[...lines].join(", ")}\n`;
  });
  return rows.join("");
}
