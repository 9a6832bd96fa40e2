// V8's settings for a large run.
import { readdirSync, readFileSync } from "node:fs";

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

/** V8 lets garbage grow to several times the live heap, which is a lot once many files or a large one are part of that. */
export function collectOften(): void {
  change("--heap-growing-percent=20", "--heap-growing-percent=0");
}

export function tuneForLongRun(): void {
  // The work is spread over many small functions, so deep inlining costs the compiler more than it gains.
  change("--max-inlined-bytecode-size-cumulative=200", "--max-inlined-bytecode-size-cumulative=920");
  change("--max-inlined-bytecode-size=150", "--max-inlined-bytecode-size=460");
  // The documents in hand outlive a collection, which V8 would take as a sign that all such objects live long.
  change("--no-allocation-site-pretenuring", "--allocation-site-pretenuring");
}

/**
 * V8 compiles on four threads, which on two cores keep the main thread waiting for a sixth of a run. Linux lets them
 * have the lowest priority. That is done only while a core is free for them, since they would otherwise never run.
 */
export function favourMainThread(): void {
  const { availableParallelism, constants, setPriority } = process.getBuiltinModule("node:os");
  try {
    const running = Number(/(\d+)\//.exec(readFileSync("/proc/loadavg", "latin1"))?.[1]);
    if (!(running <= availableParallelism() && availableParallelism() > 1)) return;
    const others = readdirSync("/proc/self/task")
      .map(Number)
      .filter((id) => id !== process.pid);
    for (const id of others) setPriority(id, constants.priority.PRIORITY_LOW);
  } catch {
    // Another system, where the run is only a little slower.
  }
}
