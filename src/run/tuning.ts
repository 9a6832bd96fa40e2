// V8's settings for a large run.
import { readdirSync } from "node:fs";

/** Each flag that has been changed, and what puts it back. */
const changed = new Map<string, string>();

function setFlags(flags: Iterable<string>): void {
  process.getBuiltinModule("node:v8").setFlagsFromString([...flags].join(" "));
}

function change(flag: string, usual: string): void {
  // The launcher may save V8's cache as the process ends.
  if (changed.size === 0) process.prependListener("exit", () => setFlags(changed.values()));
  changed.set(flag, usual);
  setFlags([flag]);
}

/** V8 refuses cached code while any flag is changed, so the build loads each bundle through this. */
export function withUsualFlags<T>(load: () => T): T {
  if (changed.size === 0) return load();
  setFlags(changed.values());
  try {
    return load();
  } finally {
    setFlags(changed.keys());
  }
}

let allowedGarbage = Infinity;

/**
 * V8 lets garbage grow to several times the live heap, which is a lot once many files or a large one are part of that.
 * `percent` is of the live heap, and the lowest one asked for holds.
 */
export function limitGarbage(percent: number): void {
  if (percent >= allowedGarbage) return;
  allowedGarbage = percent;
  change(`--heap-growing-percent=${percent}`, "--heap-growing-percent=0");
}

/**
 * For a run without workers. Flags hold for the whole process, and a worker might be in the middle of a collection.
 * V8 may be compiling even so, and each flag here is one that it reads once. `--max-inlined-bytecode-size` is not.
 */
export function tuneForLongRun(): void {
  favourMainThread();
  // The work is spread over hundreds of small functions, each of which runs slowly until its turn to be compiled comes.
  // Without these, compiling takes a third less time and gives code that is as fast.
  change("--max-inlined-bytecode-size-cumulative=120", "--max-inlined-bytecode-size-cumulative=920");
  change("--no-turbo-loop-peeling", "--turbo-loop-peeling");
  change("--no-use-osr", "--use-osr");
  // That leaves time to compile each sooner. Later versions of V8 count otherwise, and lack the flag.
  if (process.versions.v8.startsWith("11.3.")) change("--interrupt-budget=35000", "--interrupt-budget=67584");
  // The documents in hand outlive a collection, which V8 would take as a sign that all such objects live long.
  change("--no-allocation-site-pretenuring", "--allocation-site-pretenuring");
}

/** At the lowest priority they would gain a little more, but would never run on a busy machine. */
const HELPERS_NICENESS = 7;

/** V8 compiles on four threads, which on two cores keep the main thread waiting. Linux lets them be nicer than it. */
function favourMainThread(): void {
  const { getPriority, setPriority } = process.getBuiltinModule("node:os");
  try {
    const niceness = Math.min(19, getPriority() + HELPERS_NICENESS);
    const threads = readdirSync("/proc/self/task").map(Number);
    // Otherwise /proc is that of another namespace, and these numbers mean other processes here.
    if (threads.includes(process.pid)) for (const id of threads) if (id !== process.pid) setPriority(id, niceness);
  } catch {
    // On another system the run is only a little slower.
  }
}
