// Keeps what plugins print out of the manifests, the diff and the report.
import { stderr } from "./output.ts";

let take: (chunk: string | Uint8Array) => unknown = (chunk) => stderr.write(chunk);

export function divertPluginOutput(): void {
  process.stdout.write = process.stderr.write = (chunk: string | Uint8Array) => {
    take(chunk);
    return true;
  };
}

/** Sends it somewhere else than stderr. Returns where it went before. */
export function pluginOutputTo(destination: typeof take): typeof take {
  const before = take;
  take = destination;
  return before;
}
