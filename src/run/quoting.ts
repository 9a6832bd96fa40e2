import { fixText } from "../engine/fix.ts";
import { quoted } from "../formats/quoted.ts";
import type { Found } from "./find.ts";
import { isWholeYaml } from "./formats.ts";
import { toInput } from "./input.ts";
import type { Job } from "./jobs.ts";
import { tryRead } from "./read.ts";

const WHEN_NAMED = quoted("To have it migrated, give this file's own path to manifix.");
const NEVER = quoted("manifix does not rewrite this kind of file, so migrate it by hand.");

/** Jobs that only note the removed versions in files that are not rewritten. */
export function* quotingJobs(files: readonly Found[]): Generator<Job> {
  for (const file of files) {
    // Nobody asked for these files, so one that cannot be read fails nothing.
    const bytes = tryRead(file.real);
    const input = bytes?.includes("apiVersion") ? toInput(file, bytes) : undefined;
    if (!input?.decoded) continue;
    const source = { file: file.name, text: input.decoded.text, format: isWholeYaml(file.name) ? NEVER : WHEN_NAMED };
    yield { inputs: [input], fix: (settings) => [fixText(source, settings)] };
  }
}
