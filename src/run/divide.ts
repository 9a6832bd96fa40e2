// Divides the files of a run into jobs.
import type { FileGroup } from "../engine/format.ts";
import { resultOf } from "../engine/result.ts";
import type { Result, Settings } from "../engine/types.ts";
import type { Log } from "./errors.ts";
import type { Found } from "./find.ts";
import { groupsIn } from "./formats.ts";
import { gather } from "./gather.ts";
import { notText, readInput } from "./input.ts";
import { type Job, jobFor } from "./jobs.ts";
import { relativeTo } from "./paths.ts";
import { markerTest, workspaceAt } from "./workspace.ts";

/**
 * Reads each job's files only when its turn comes, so that memory does not grow with their number. `all` holds every
 * choice of settings that the jobs will be given.
 */
export async function* divideIntoJobs(
  files: readonly Found[],
  all: readonly [Settings, ...Settings[]],
  log: Log,
): AsyncGenerator<Job> {
  // Formats know a file by its path from the working directory, and reports by its name, which may be absolute.
  const byPath = new Map(files.map((file) => [relativeTo(".", file.name), file]));
  const workspace = workspaceAt(".", [...byPath.keys()]);
  const groups = new Map<string, FileGroup>();
  for (const group of await groupsIn(workspace, markerTest(".", workspace.files))) {
    for (const path of group.files) groups.set(path, group);
  }
  const nameOf = (path: string) => byPath.get(path)?.name ?? path;
  const objects = gather(workspace.files, workspace.read, all);

  const started = new Set<FileGroup>();
  for (const [path, file] of byPath) {
    const group = groups.get(path);
    if (group && started.has(group)) continue;
    if (group) started.add(group);
    const input = group ? undefined : readInput(file, log);
    const job = group ? groupJob(group, byPath, log) : input && (await jobFor({ ...input, name: path }));
    if (!job) continue;
    yield {
      inputs: input ? [input] : job.inputs,
      fix: (settings) => job.fix({ ...settings, objects }).map((result) => renamed(result, nameOf(result.file))),
    };
  }
}

function groupJob(group: FileGroup, byPath: ReadonlyMap<string, Found>, log: Log): Job {
  const inputs = group.files.flatMap((path) => readInput(byPath.get(path) as Found, log) ?? []);
  const readable = new Set(inputs.filter(({ decoded }) => decoded).map(({ name }) => name));
  return {
    inputs,
    fix: (settings) => [
      ...group.fix(settings).filter(({ file }) => readable.has(byPath.get(file)?.name ?? file)),
      ...inputs.filter(({ decoded }) => !decoded).map(notText),
    ],
  };
}

function renamed(result: Result, file: string): Result {
  if (file === result.file) return result;
  const findings = new Map(result.findings.map((finding) => [finding, { ...finding, file }]));
  const changes = result.changes.map((change) => {
    return { ...change, findings: change.findings.map((finding) => findings.get(finding) ?? { ...finding, file }) };
  });
  return resultOf({ ...result, file, findings: [...findings.values()], changes });
}
