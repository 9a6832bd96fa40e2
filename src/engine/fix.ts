// Fixes the texts of files. It does no I/O.
import { FileFix } from "./file-fix.ts";
import { Rounds, runRounds } from "./rounds.ts";
import type { Section } from "./sections.ts";
import type { Result, Settings, Source } from "./types.ts";

/** How much text is in hand at a time, counting each document as a little more than its length. */
const WINDOW = 2 ** 16;
const PER_DOCUMENT = 200;
/** An added object may itself call for one, but not without end. */
const MAX_GENERATIONS = 3;

interface Part {
  readonly file: FileFix;
  readonly section: Section;
  read: ReturnType<FileFix["read"]>;
}

export function fixText(source: Source, settings: Settings, generation = 0): Result {
  return fixTexts([source], settings, generation)[0] as Result;
}

/**
 * Gives what `fixText` gives for each, sooner: some dozens of documents take each step together, so that the step's
 * code stays in the processor's cache.
 */
export function fixTexts(sources: readonly Source[], settings: Settings, generation = 0): Result[] {
  const fixAdded =
    generation < MAX_GENERATIONS ? (source: Source, own: Settings) => fixText(source, own, generation + 1) : undefined;
  const files: FileFix[] = [];
  for (const source of sources) files.push(new FileFix(source, settings, fixAdded));

  let parts: Part[] = [];
  let size = 0;
  for (const file of files) {
    for (const section of file.sections) {
      parts.push({ file, section, read: undefined });
      size += section.end - section.start + PER_DOCUMENT;
      if (size < WINDOW && !dependsOnOrder(file.source, section, settings)) continue;
      fixTogether(parts, settings);
      parts = [];
      size = 0;
    }
  }
  fixTogether(parts, settings);

  const results: Result[] = [];
  for (const file of files) results.push(file.end());
  return results;
}

/** A format, a person or a plugin may answer for one document by what became of the one before it. */
function dependsOnOrder({ facts }: Source, { syntax }: Section, { accept, plugins }: Settings): boolean {
  return facts !== undefined || syntax === "helm" || accept !== undefined || (plugins?.length ?? 0) > 0;
}

function fixTogether(parts: readonly Part[], settings: Settings): void {
  const readable: Rounds[] = [];
  for (const part of parts) {
    part.read = part.file.read(part.section);
    if (part.read instanceof Rounds) readable.push(part.read);
  }
  runRounds(readable, settings);
  for (const { file, section, read } of parts) if (read) file.conclude(read, section);
}
