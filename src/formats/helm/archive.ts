// Reads a chart that `helm dependency build` has packed.
import { gunzipSync } from "node:zlib";
import type { Workspace } from "../../engine/format.ts";

export type Files = Pick<Workspace, "read" | "bytes" | "list">;

const BLOCK = 512;
/** Helm's own limit. */
const MAX_UNPACKED = 100 << 20;

/** The files of an archive, as if its top folder had the archive's path. Undefined if it cannot be read. */
export function unpack(path: string, packed: Uint8Array | undefined): Files | undefined {
  let tar: Buffer;
  try {
    tar = gunzipSync(packed ?? new Uint8Array(), { maxOutputLength: MAX_UNPACKED });
  } catch {
    return undefined;
  }
  const entries = new Map<string, Buffer>();
  let longName: string | undefined;
  for (let at = 0; at + BLOCK <= tar.length; ) {
    const field = (offset: number, length: number) =>
      tar.toString("utf8", at + offset, at + offset + length).split("\0")[0];
    const [size, type] = [Number.parseInt(field(124, 12) ?? "", 8), field(156, 1)];
    if (!(size >= 0)) break;
    const content = tar.subarray(at + BLOCK, at + BLOCK + size);
    const name = longName ?? [field(345, 155), field(0, 100)].filter(Boolean).join("/");
    if (type === "0" || !type)
      entries.set(
        name.replace(/^[^/]*/, () => path),
        content,
      );
    longName = type === "x" ? /^\d+ path=(.*)$/m.exec(content.toString())?.[1] : undefined;
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
  return {
    bytes: (file) => entries.get(file),
    read: (file) => entries.get(file)?.toString(),
    list: (folder) => [...entries.keys()].filter((file) => file.startsWith(`${folder}/`)),
  };
}
