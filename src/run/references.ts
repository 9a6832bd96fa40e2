import type { Source } from "../engine/types.ts";
import { type Log, refuse } from "./errors.ts";
import { findFiles } from "./find.ts";
import { readInput } from "./input.ts";
import { readSettingsFile } from "./read.ts";

/** The texts that `--crds` or `--live` names. A run without one of them would pass wrongly, so any failure ends it. */
export async function readReferences(
  paths: readonly string[],
  what: "CustomResourceDefinition" | "object",
  note: Log["note"],
): Promise<Source[]> {
  const log: Log = { note, fail: refuse };
  const mark = what === "object" ? /\bmetadata["']?:[\s\S]*\bname["']?:/ : /CustomResourceDefinition/;
  const sources: Source[] = [];
  for (const path of new Set(paths)) {
    const { files, testData } = await findFiles([path], { excluded: () => false }, log);
    const own = [...files, ...testData].flatMap((file) => {
      const input = readInput(file, log, () => readSettingsFile(file.real));
      if (file.named && !input?.decoded) refuse(`cannot read ${file.name}: it is not UTF-8 text.`);
      return input?.decoded && mark.test(input.decoded.text) ? { file: file.name, text: input.decoded.text } : [];
    });
    if (own.length === 0) note(`${path} holds no ${what}.`);
    for (const source of own) sources.push(source);
  }
  return sources;
}
