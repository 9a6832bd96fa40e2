import type { Host } from "../engine/host.ts";

/** Finds the YAML inside a file of this name. Undefined when the whole file is YAML or JSON. */
export async function hostFor(file: string): Promise<Host | undefined> {
  if (/\.(md|markdown|mdx)$/i.test(file)) return (await import("./markdown/index.ts")).markdown;
  if (/\.(tf|tofu)$/i.test(file)) {
    await (await import("./terraform/syntax.ts")).parserLoaded;
    return (await import("./terraform/index.ts")).terraform;
  }
  return undefined;
}
