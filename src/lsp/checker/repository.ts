// What `manifix .` would see, with the editor's texts in place of the saved ones. It keeps what typing leaves valid.
import { basename, resolve } from "node:path";
import type { Prepared } from "../../cli/prepare.ts";
import type { FileGroup, Workspace } from "../../engine/format.ts";
import { kindsIn, objectsByKind } from "../../engine/gathered.ts";
import type { Result, Settings, Source } from "../../engine/types.ts";
import { KUSTOMIZATION_NAMES } from "../../formats/kustomize/model.ts";
import type { Resource } from "../../plugin/index.ts";
import { SILENT } from "../../run/errors.ts";
import { findFiles } from "../../run/find.ts";
import { formatOf, groupsIn } from "../../run/formats.ts";
import { gather } from "../../run/gather.ts";
import { toInput } from "../../run/input.ts";
import { type Job, jobFor } from "../../run/jobs.ts";
import { relativeTo } from "../../run/paths.ts";
import { Trace } from "../../run/trace.ts";
import { markerTest, workspaceAt } from "../../run/workspace.ts";
import { remembered } from "../../text/remembered.ts";
import { stampOf } from "../disk.ts";
import type { OpenFile } from "../questions.ts";

/** An editor may not report changes on disk, so the search is repeated, taking at most this share of the time. */
const SEARCH_SHARE = 1 / 50;

const CHART = "Chart.yaml";

type Objects = NonNullable<Settings["objects"]>;

interface Run {
  readonly workspace: Workspace;
  /** By each of their files. */
  readonly groups: ReadonlyMap<string, FileGroup>;
  objects: Objects;
}

/** Its files go by their paths from the working directory. */
export class Repository {
  private readonly unsaved = new Map<string, string>();
  /** The open files that belong to this project. */
  private own: readonly string[] = [];
  /** What the last search found. The text is kept only if it may hold an object. */
  private saved = new Map<string, { readonly stamp: string; readonly text: string | undefined }>();
  private testData = new Set<string>();
  private nextSearch = 0;
  private run: Run | undefined;
  /** What groups keep for each other, such as a library chart. */
  private shared = new Trace();
  private readonly outcomes = new Map<string, readonly Result[]>();
  private gathered: { sources: Map<string, Source & { objects: Objects }>; objects: Objects } | undefined;

  constructor(
    readonly prepared: Prepared,
    private readonly searches: boolean,
  ) {}

  async update(open: readonly OpenFile[], diskChanged: boolean): Promise<void> {
    const before = new Map(this.unsaved);
    this.unsaved.clear();
    for (const { path, text } of open) this.unsaved.set(relativeTo(".", path), text);
    this.own = open.filter(({ isOwn }) => isOwn).map(({ path }) => relativeTo(".", path));
    const edited = [...new Set([...before.keys(), ...this.unsaved.keys()])].filter(
      (file) => before.get(file) !== this.unsaved.get(file),
    );
    if (diskChanged || edited.some((file) => reshapes(file, before.get(file), this.unsaved.get(file)))) this.forget();
    if (this.searches && (diskChanged || performance.now() > this.nextSearch)) await this.search();
    if (this.run && edited.length > 0) this.refresh(this.run, edited);
  }

  /** The results of `--write` for a file and those that are fixed with it. Empty if the run would leave it out. */
  async resultsFor(file: string): Promise<readonly Result[]> {
    const { workspace } = await this.plan();
    const known = this.outcomes.get(file);
    // An edit to a text that has changed on disk would garble it.
    if (known?.every(({ file, original }) => workspace.read(file) === original)) return known;
    const results = await this.fix(file, (settings) => settings);
    for (const result of results) this.outcomes.set(result.file, results);
    return results;
  }

  /** As `resultsFor`, with other settings. */
  async fix(file: string, amend: (settings: Settings) => Settings): Promise<Result[]> {
    const job = await this.jobWith(file);
    if (!job) return [];
    const { objects } = await this.plan();
    const { baseline, ready } = this.prepared;
    const { fix, settings } = ready(job);
    // Findings name their field only for a run that asks whether they are known.
    const results = fix(amend({ ...settings, objects, isKnown: settings.isKnown ?? (() => false) }));
    return results.map((result) => baseline?.sift(result).result ?? result);
  }

  /** The result that an open file would have with another text. */
  async tryText(file: string, text: string): Promise<Result | undefined> {
    await this.plan();
    const [before, shared] = [this.unsaved.get(file) as string, this.shared];
    this.unsaved.set(file, text);
    this.shared = new Trace();
    try {
      return (await this.fix(file, (settings) => settings)).find((result) => result.file === file);
    } finally {
      this.unsaved.set(file, before);
      this.shared = shared;
    }
  }

  private forget(): void {
    this.run = undefined;
    this.shared = new Trace();
    this.outcomes.clear();
  }

  /** After edits that leave the same files in each group, and the same ones to gather from. */
  private refresh(run: Run, edited: readonly string[]): void {
    this.outcomes.clear();
    const sources = [...(this.gathered?.sources.values() ?? [])];
    run.objects = this.objectsIn(sources.map(({ file, text }) => ({ file, text: this.unsaved.get(file) ?? text })));
    if (markerTest(".", edited)(CHART)) this.shared = new Trace();
  }

  private async jobWith(file: string): Promise<Job | undefined> {
    const { workspace, groups } = await this.plan();
    if (!workspace.files.includes(file)) return undefined;
    const inputOf = (name: string) => toInput({ name, real: resolve(name) }, Buffer.from(workspace.read(name) ?? ""));
    const group = groups.get(file);
    return group ? { inputs: group.files.map(inputOf), fix: group.fix } : jobFor(inputOf(file), await formatOf(file));
  }

  private async search(): Promise<void> {
    const { excluded, baseline } = this.prepared;
    const start = performance.now();
    const { files, testData } = await findFiles(["."], { excluded }, SILENT);
    const stamps = files
      .filter(({ real }) => real !== baseline?.path)
      .map(({ name, real }) => [name, stampOf(real)] as const);
    this.nextSearch = start + (performance.now() - start) / SEARCH_SHARE;
    this.testData = new Set(testData.map(({ name }) => name));
    const { saved } = this;
    if (stamps.length === saved.size && stamps.every(([file, stamp]) => saved.get(file)?.stamp === stamp)) return;

    const { read } = workspaceAt(".", []);
    this.saved = new Map();
    for (const [file, stamp] of stamps) {
      const text = saved.get(file)?.stamp === stamp ? saved.get(file)?.text : read(file);
      this.saved.set(file, { stamp, text: text?.includes("kind") ? text : undefined });
    }
    this.forget();
  }

  private async plan(): Promise<Run> {
    if (this.run) return this.run;
    const { saved, unsaved, testData } = this;
    // An open file that the search leaves out, such as a new one or a Markdown page, counts as named outright.
    const named = this.own.filter(
      (file) => !saved.has(file) && !testData.has(file) && !this.prepared.excluded(file, false),
    );
    const files = [...saved.keys(), ...new Set(named)];
    const workspace: Workspace = {
      ...workspaceAt(".", files, { unsaved }),
      shared: (key, make) => this.shared.share(key, make),
    };
    const found = await groupsIn(workspace, markerTest(".", files));
    const groups = new Map(found.flatMap((group) => group.files.map((file) => [file, group] as const)));
    const read = (file: string) => unsaved.get(file) ?? saved.get(file)?.text ?? workspace.read(file);
    this.run = { workspace, groups, objects: this.objectsIn(gather(files, read, this.prepared.allSettings)) };
    return this.run;
  }

  /** Only a changed text is parsed again. If none changed, the same arrays are given, since transforms cache by them. */
  private objectsIn(all: readonly Source[]): Objects {
    const [settings] = this.prepared.allSettings;
    const before = this.gathered;
    const kept = ({ file, text }: Source) =>
      before?.sources.get(file)?.text === text ? before.sources.get(file) : undefined;
    if (before?.sources.size === all.length && all.every(kept)) return before.objects;
    const sources = all.map((each) => kept(each) ?? { ...each, objects: objectsByKind([each], settings, () => []) });
    const byKind = new Map<string, readonly Resource[]>();
    const objects: Objects = (kind, about) =>
      remembered(byKind, `${kind} ${about}`, () => [
        ...sources.flatMap((each) => each.objects(kind, about)),
        ...(settings.given?.(kind, about) ?? []),
      ]);
    this.gathered = { sources: new Map(sources.map((each) => [each.file, each])), objects };
    return objects;
  }
}

/** Whether an edit may change which files belong together, or which are gathered from. */
function reshapes(file: string, before: string | undefined, after: string | undefined): boolean {
  if (before === undefined || after === undefined || [CHART, ...KUSTOMIZATION_NAMES].includes(basename(file)))
    return true;
  return [...kindsIn(before)].join() !== [...kindsIn(after)].join();
}
