// A baseline is JSON with one finding to a line, sorted, so that git can merge it.
import { existsSync, mkdirSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TracedFinding } from "../engine/types.ts";
import { decode } from "../text/encoding.ts";
import { causeOf, refuse } from "./errors.ts";
import { readSettingsFile } from "./read.ts";
import { discard, temporaryName } from "./recover.ts";

const VERSION = 1;
/** Below these, a key may be a secret that lost its colon. */
const SECRET_FIELD = /^(?:apiVersion|kind|metadata|type|immutable|data|stringData)(?![\w=-])/;

/** How many findings of one file have each key. */
export type Entries = ReadonlyMap<string, number>;

/** It holds neither a line nor a message, so it outlasts changes to both. */
export function keyOf({
  object,
  namespace,
  check,
  field,
}: Pick<TracedFinding, "object" | "namespace" | "check" | "field">) {
  const shown = /^Secret(?:\/|$)/.test(object ?? "") ? SECRET_FIELD.exec(field ?? "")?.[0] : field;
  return JSON.stringify({ object, namespace, check, field: shown || undefined });
}

/** By the file's path from the baseline's folder. */
export function readBaseline(path: string): Map<string, Entries> {
  const files = new Map<string, Map<string, number>>();
  for (const entry of findingsIn(path)) {
    const { file, check, count = 1 } = entry ?? {};
    if (typeof file !== "string" || typeof check !== "string" || !Number.isInteger(count) || count < 1) {
      refuse(`an entry of the baseline ${path} lacks its file or check, or has a bad count: ${JSON.stringify(entry)}`);
    }
    const entries = files.get(file) ?? new Map<string, number>();
    // A merge may leave an entry twice.
    files.set(file, entries.set(keyOf(entry), Math.max(count, entries.get(keyOf(entry)) ?? 0)));
  }
  return files;
}

function findingsIn(path: string) {
  if (!existsSync(path)) refuse(`the baseline ${path} does not exist. Create it with --update-baseline.`);
  const { version, findings } = parse(path) ?? {};
  if (version > VERSION) refuse(`the baseline ${path} has format version ${version}. Upgrade manifix to read it.`);
  if (version === VERSION && Array.isArray(findings)) return findings;
  return refuse(`${path} is not a baseline: it has no "version" and "findings". Name another file.`);
}

function parse(path: string) {
  let text: string | undefined;
  try {
    text = decode(readSettingsFile(path))?.text.trim();
  } catch (error) {
    refuse(`cannot read the baseline ${path}: ${causeOf(error)}.`);
  }
  try {
    return text === "" ? { version: VERSION, findings: [] } : JSON.parse(text ?? "");
  } catch {
    return refuse(`the baseline ${path} is not valid JSON. Mend it, or delete it and run --update-baseline.`);
  }
}

export function writeBaseline(path: string, files: ReadonlyMap<string, Entries>): void {
  const lines = [...files].flatMap(([file, entries]) =>
    [...entries].map(([key, count]) => {
      return `\n    ${JSON.stringify({ file, ...JSON.parse(key), count: count > 1 ? count : undefined })}`;
    }),
  );
  const text = `{\n  "version": ${VERSION},\n  "findings": [${lines.sort().join(",")}\n  ]\n}\n`;
  const real = existsSync(path) ? realpathSync(path) : path;
  const temporary = join(dirname(real), temporaryName(process.pid, 0));
  try {
    mkdirSync(dirname(real), { recursive: true });
    writeFileSync(temporary, text, { flag: "wx", flush: true });
    renameSync(temporary, real);
  } catch (error) {
    discard(temporary);
    refuse(`cannot write the baseline ${path}: ${causeOf(error)}.`);
  }
}
