// What a run has to do, as plain data that can go to another thread.
import type { FileGroup } from "../engine/format.ts";
import type { Settings, Source } from "../engine/types.ts";
import { SILENT } from "./errors.ts";
import type { Found } from "./find.ts";
import { gather } from "./gather.ts";
import { type Input, readInput } from "./input.ts";
import { relativeTo } from "./paths.ts";
import { isRegular, LARGE_BYTES } from "./read.ts";
import { limitGarbage } from "./tuning.ts";

/** Files are held from their first reading until their turn, up to this much. The others are read again. */
const HELD_BYTES = LARGE_BYTES;

export interface PlannedFile extends Found {
  /** From the working directory. Formats know a file by this, and reports by its name, which may be absolute. */
  readonly path: string;
  size: number;
  /** It cannot be read a second time. */
  isPipe: boolean;
}

/** The files of one job. */
export interface Task {
  readonly files: readonly PlannedFile[];
  /** They are a chart or a tree, which may read other files. */
  readonly isGroup: boolean;
}

export interface Plan {
  /** Those of all its files. */
  readonly paths: readonly string[];
  /** In the order of the report. */
  readonly tasks: readonly Task[];
  /** The texts that transforms read across files, from before any write. */
  readonly gathered: readonly Source[];
}

/** Reads every file, to measure it and gather from it. What fits in memory goes into `held`. */
export function survey(found: readonly Found[], all: readonly Settings[], held: Map<string, Input>) {
  const byPath = new Map<string, PlannedFile>();
  for (const { name, real, named } of found) {
    const path = /^\/|^\w:/.test(name) ? relativeTo(".", name) : name;
    byPath.set(path, { name, real, named, path, size: 0, isPipe: false });
  }
  let room = HELD_BYTES;
  function read(path: string): string | undefined {
    const file = byPath.get(path) as PlannedFile;
    file.isPipe = file.named === true && !isRegular(file.real);
    // A file that cannot be read is reported when its turn comes.
    const input = file.isPipe ? undefined : (held.get(path) ?? readInput(file, SILENT));
    file.size = input?.size ?? 0;
    if (input && room > 0 && !held.has(path)) {
      held.set(path, input);
      room -= file.size;
      if (room <= 0) limitGarbage(50);
    }
    return input?.decoded?.text;
  }
  const paths = [...byPath.keys()];
  return { files: [...byPath.values()], paths, gathered: gather(paths, read, all) };
}

/** A group takes the place of its first file. */
export function tasksOf(files: readonly PlannedFile[], groups: ReadonlyMap<string, FileGroup>): Task[] {
  const byPath = new Map(groups.size > 0 ? files.map((file) => [file.path, file]) : []);
  const started = new Set<FileGroup>();
  const tasks: Task[] = [];
  for (const file of files) {
    const group = groups.get(file.path);
    if (!group) tasks.push({ files: [file], isGroup: false });
    else if (!started.has(group)) {
      started.add(group);
      tasks.push({ files: group.files.map((path) => byPath.get(path) as PlannedFile), isGroup: true });
    }
  }
  return tasks;
}
