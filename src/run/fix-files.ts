import { objectsByKind } from "../engine/gathered.ts";
import type { Result, Settings } from "../engine/types.ts";
import { formatOf, groupsIn } from "./formats.ts";
import { gather } from "./gather.ts";
import { fixFile } from "./jobs.ts";
import { markerTest, workspaceAt } from "./workspace.ts";

/** Fixes a few files as one run, and writes nothing. The results come in the order of the files. */
export async function fixFiles(
  root: string,
  files: readonly string[],
  chosen: Settings,
  unsaved?: ReadonlyMap<string, string>,
): Promise<Result[]> {
  const workspace = workspaceAt(root, files, { unsaved });
  const settings = { ...chosen, objects: objectsByKind(gather(files, workspace.read, [chosen]), chosen) };
  const groups = await groupsIn(workspace, markerTest(root, files));
  const grouped = new Map(groups.flatMap((group) => group.fix(settings)).map((result) => [result.file, result]));
  const results: Result[] = [];
  for (const file of files) {
    const text = workspace.read(file);
    if (text !== undefined)
      results.push(grouped.get(file) ?? fixFile({ file, text, format: await formatOf(file) }, settings));
  }
  return results;
}
