// V8's settings for a large run. V8 refuses cached code once a flag has changed, so the build puts this module among
// the features: calling it loads them first.
const setFlags = (flags: string) => process.getBuiltinModule("node:v8").setFlagsFromString(flags);

/** V8 lets garbage grow to several times the live heap, which is a lot once many files or a large one are part of that. */
export function collectOften(): void {
  setFlags("--heap-growing-percent=20");
}

/** The work is spread over many small functions, so deep inlining costs the compiler more than it gains. */
export function inlineLess(): void {
  setFlags("--max-inlined-bytecode-size-cumulative=200 --max-inlined-bytecode-size=150");
}
