// How many threads a run gets, and in what portions they take its tasks.
import { availableParallelism } from "node:os";
import type { Task } from "./plan.ts";
import { LARGE_BYTES } from "./read.ts";

// Work is counted in bytes of plain manifests.
const PER_FILE = 500;
/** A chart is rendered, and a tree is built, before and after its fixes. */
const GROUP_FACTOR = 8;
const BATCH = 2 ** 16;
/** With less than this to do, a thread takes longer to start than to help. */
const LEAST = 2 ** 17;
/** V8 compiles each thread's code anew, through about this much work. */
const WARM_UP = 2 ** 22;

export interface Sharing {
  readonly workers: number;
  readonly batches: number[][];
  /** The run is long enough for V8 to optimize its code. */
  readonly isLong: boolean;
}

/** `isShared` tells the tasks that any thread may take. `jobs` is the most threads that the user allows. */
export function sharingOf(
  tasks: readonly Task[],
  isShared: (index: number) => boolean,
  jobs: number | undefined,
  cores = availableParallelism(),
): Sharing {
  const batches: number[][] = [];
  let total = 0;
  let room = 0;
  for (let index = 0; index < tasks.length; index++) {
    if (!isShared(index)) continue;
    const { files, isGroup } = tasks[index] as Task;
    let size = 0;
    for (const file of files) size += file.isPipe ? Infinity : file.size + PER_FILE;
    // The main thread prints a long report as it is made, which a worker would have to send whole.
    if (size > LARGE_BYTES) continue;
    if (room <= 0) {
      batches.push([]);
      room = BATCH;
    }
    batches.at(-1)?.push(index);
    const work = isGroup ? size * GROUP_FACTOR : size;
    room -= work;
    total += work;
  }
  const threads = jobs === undefined ? threadsFor(total, tasks.length, cores) : Math.min(jobs, total / LEAST);
  return {
    workers: Math.max(0, Math.min(Math.floor(threads), batches.length) - 1),
    batches,
    isLong: total > WARM_UP / 4,
  };
}

function threadsFor(work: number, tasks: number, cores: number): number {
  // Each has a heap of its own, and a long list of files takes the room of one.
  const forMemory = tasks > 25_000 ? 2 : 3;
  // V8 compiles and collects garbage on a second core for each.
  return Math.min(cores / 2, (2 * work) / WARM_UP, forMemory);
}
