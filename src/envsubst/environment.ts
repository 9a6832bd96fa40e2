import { existsSync, readFileSync } from "node:fs";

const RAW_ENVIRONMENT = "/proc/self/environ";

/** The process's variables, with each value's bytes as a latin1 string. */
export function environmentBytes(): Map<string, string> {
  const variables = new Map<string, string>();
  for (const [name, value = ""] of Object.entries(process.env)) {
    // Node turns bytes that are not UTF-8 into U+FFFD. Linux still has the originals.
    const raw = value.includes("\uFFFD") ? rawValue(name) : undefined;
    variables.set(name, raw ?? Buffer.from(value).toString("latin1"));
  }
  return variables;
}

function rawValue(name: string): string | undefined {
  if (!existsSync(RAW_ENVIRONMENT)) return undefined;
  const entries = readFileSync(RAW_ENVIRONMENT, "latin1").split("\0");
  return entries.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
}
