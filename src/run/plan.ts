import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Result } from "../engine/types.ts";
import { KUSTOMIZATION_NAMES } from "../formats/kustomize/model.ts";
import { decode } from "../text/encoding.ts";
import type { Log } from "./errors.ts";
import type { Found } from "./find.ts";
import type { Group, GroupFinder } from "./groups.ts";
import { notText, readInput } from "./input.ts";
import { type Job, jobFor } from "./jobs.ts";
import { relativeTo, upFrom } from "./paths.ts";
import { readFile } from "./read.ts";

/** Each finder is loaded only when one of its markers is beside or above a file. */
const finders: readonly { markers: readonly string[]; load(): Promise<GroupFinder> }[] = [
  { markers: ["Chart.yaml"], load: async () => (await import("../formats/helm/index.ts")).findCharts },
  { markers: KUSTOMIZATION_NAMES, load: async () => (await import("../formats/kustomize/index.ts")).findTrees },
];

/** Reads each job's files only when its turn comes, so that memory does not grow with their number. */
export async function* planJobs(files: readonly Found[], log: Log): AsyncGenerator<Job> {
  const groups = await findGroups(files);
  const started = new Set<Claim>();
  for (const file of files) {
    const claim = groups.get(file);
    if (!claim) {
      const input = readInput(file, log);
      if (input) yield await jobFor(input);
    } else if (!started.has(claim)) {
      started.add(claim);
      yield groupJob(claim, log);
    }
  }
}

interface Claim {
  readonly group: Group;
  /** By the path that the finder knows them by. */
  readonly files: ReadonlyMap<string, Found>;
}

async function findGroups(files: readonly Found[]): Promise<Map<Found, Claim>> {
  const claims = new Map<Found, Claim>();
  const isMarked = markersAround(files);
  const wanted = finders.filter(({ markers }) => markers.some(isMarked));
  if (wanted.length === 0) return claims;

  const unclaimed = new Map(files.map((file) => [relativeTo(".", file.name), file]));
  for (const finder of wanted) {
    const find = await finder.load();
    for (const group of await find({ files: [...unclaimed.keys()], read, list, above })) {
      const claim = { group, files: new Map(group.files.map((path) => [path, unclaimed.get(path) as Found])) };
      for (const [path, file] of claim.files) {
        claims.set(file, claim);
        unclaimed.delete(path);
      }
    }
  }
  return claims;
}

function markersAround(files: readonly Found[]): (marker: string) => boolean {
  const names = new Set(files.map(({ name }) => basename(name)));
  const folders = new Set<string>();
  for (const start of new Set(files.map(({ name }) => dirname(name)))) {
    for (const folder of upFrom(resolve(start))) {
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  return (marker) => names.has(marker) || [...folders].some((folder) => existsSync(join(folder, marker)));
}

function groupJob({ group, files }: Claim, log: Log): Job {
  const inputs = [...files.values()].flatMap((file) => readInput(file, log) ?? []);
  const readable = new Set(inputs.filter(({ decoded }) => decoded).map(({ name }) => name));
  return {
    inputs,
    fix: (settings) => [
      ...group
        .fix(settings)
        .map((result) => renamed(result, files.get(result.file)?.name ?? result.file))
        .filter(({ file }) => readable.has(file)),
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
  return { ...result, text: result.text, file, findings: [...findings.values()], changes };
}

function read(path: string): string | undefined {
  try {
    return decode(readFile(path))?.text;
  } catch {
    return undefined;
  }
}

function list(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = relativeTo(".", join(folder, entry.name));
      if (!entry.isDirectory()) return [path];
      return entry.name === ".git" || entry.name === "node_modules" ? [] : list(path);
    });
  } catch {
    return [];
  }
}

function above(name: string): string[] {
  return [...upFrom(process.cwd())].flatMap((folder) =>
    basename(folder) === name ? relativeTo(".", dirname(folder)) : [],
  );
}
