// Divides the files of a run into jobs.

import { fixTexts } from "../engine/fix.ts";
import type { FileGroup, Workspace } from "../engine/format.ts";
import { kindsIn, objectsByKind } from "../engine/gathered.ts";
import { resultOf } from "../engine/result.ts";
import type { Result, Settings, Source } from "../engine/types.ts";
import { remembered } from "../text/remembered.ts";
import { type Log, SILENT } from "./errors.ts";
import type { Found } from "./find.ts";
import { formatOf, groupsIn, isWholeYaml } from "./formats.ts";
import { kindsGatheredBy } from "./gather.ts";
import { type Input, notText, readInput } from "./input.ts";
import { type Job, jobFor } from "./jobs.ts";
import { type Plan, type PlannedFile, survey, type Task, tasksOf } from "./plan.ts";
import { type Answers, digestOf, Trace } from "./trace.ts";
import { markerTest, workspaceAt } from "./workspace.ts";

type AllSettings = readonly [Settings, ...Settings[]];

/** `all` holds every choice of settings that the jobs will be given. `grouping` takes what the formats read. */
export async function divideIntoJobs(found: readonly Found[], all: AllSettings, grouping?: Answers): Promise<Jobs> {
  const held = new Map<string, Input>();
  const { files, paths, gathered } = survey(found, all, held);
  const tasks: Task[] = [];
  const jobs = new Jobs({ paths, tasks, gathered }, all, held);
  for (const task of tasksOf(files, await jobs.findGroups(grouping))) tasks.push(task);
  return jobs;
}

/** Makes a plan's tasks into jobs. Each thread has its own. */
export class Jobs {
  readonly trace = new Trace();
  readonly workspace: Workspace;
  /** By the path of each of their files. */
  private groups: Map<string, FileGroup> | undefined;
  private readonly objects: NonNullable<Settings["objects"]>;
  private readonly withObjects = new WeakMap<Settings, Settings>();
  private readonly kindDigests = new Map<string, string>();

  constructor(
    readonly plan: Plan,
    private readonly settings: AllSettings,
    private readonly held = new Map<string, Input>(),
  ) {
    this.workspace = workspaceAt(".", plan.paths, { held, trace: this.trace });
    const objects = objectsByKind(plan.gathered, settings[0]);
    this.objects = (kind, about) => {
      this.trace.note(`kind ${kind}`, () => this.digestOfKind(kind));
      return objects(kind, about);
    };
  }

  async findGroups(answers?: Answers): Promise<ReadonlyMap<string, FileGroup>> {
    const stop = answers && this.trace.listen(answers);
    const groups = await groupsIn(this.workspace, markerTest(".", this.workspace.files)).finally(stop);
    this.groups = new Map(groups.flatMap((group) => group.files.map((path) => [path, group] as const)));
    return this.groups;
  }

  /** Undefined when its file cannot be read. */
  async open({ files, isGroup }: Task, log: Log): Promise<Job | undefined> {
    const first = files[0] as PlannedFile;
    if (isGroup) return this.groupJob((this.groups ?? (await this.findGroups())).get(first.path), files, log);
    const input = this.read(first, log);
    // A large text is let go as soon as it is done with.
    this.held.delete(first.path);
    const format = isWholeYaml(first.path) ? undefined : await formatOf(first.path);
    const job = input && jobFor(input, format, first.path);
    return (
      job && { inputs: job.inputs, fix: (each) => job.fix(this.complete(each)).map((own) => renamed(own, first.name)) }
    );
  }

  /** The input of a task that is one file of YAML or JSON, and can be read. */
  plainInput({ files, isGroup }: Task): Input | undefined {
    const file = files[0] as PlannedFile;
    const isPlain = !isGroup && !file.isPipe && isWholeYaml(file.path);
    const input = isPlain ? this.read(file, SILENT) : undefined;
    return input?.decoded && input;
  }

  /** As their jobs would do one by one, for tasks and what `plainInput` gave for them. */
  fixPlain(tasks: readonly Task[], inputs: readonly Input[], settings: Settings): Result[] {
    const sources: Source[] = [];
    for (const { decoded } of inputs) {
      const { path } = (tasks[sources.length] as Task).files[0] as PlannedFile;
      sources.push({ text: decoded?.text ?? "", file: path, format: undefined });
      this.held.delete(path);
    }
    const results = fixTexts(sources, this.complete(settings));
    return results.map((result, index) => renamed(result, (inputs[index] as Input).name));
  }

  async *all(log: Log): AsyncGenerator<Job> {
    for (const task of this.plan.tasks) {
      const job = await this.open(task, log);
      if (job) yield job;
    }
  }

  read(file: PlannedFile, log: Log): Input | undefined {
    return this.held.get(file.path) ?? readInput(file, log);
  }

  /** Holds a file that is about to be replaced, so that no chart or tree depends on which was written first. */
  keepOriginal({ files }: Task, input: Input): void {
    const file = this.groups?.size ? files.find(({ name }) => name === input.name) : undefined;
    if (file) this.held.set(file.path, input);
  }

  /** It covers every kind that is gathered beside this one: a transform may keep what it has made of those. */
  digestOfKind(kind: string): string {
    return remembered(this.kindDigests, kind, () => {
      const wishes = this.settings
        .flatMap(({ transforms, dormant = [] }) => [...transforms, ...dormant])
        .map((transform) => kindsGatheredBy(transform, () => true));
      const kinds = [...new Set([kind, ...wishes.filter((wish) => wish.includes(kind)).flat()])];
      const sources = this.plan.gathered.filter(({ text }) => {
        const held = kindsIn(text);
        return kinds.some((each) => held.has(each.replace(/List$/, "")));
      });
      return digestOf(JSON.stringify(sources.map(({ file, text }) => [file, digestOf(text)])));
    });
  }

  private complete(settings: Settings): Settings {
    return remembered(this.withObjects, settings, () => ({ ...settings, objects: this.objects }));
  }

  private groupJob(group: FileGroup | undefined, files: readonly PlannedFile[], log: Log): Job | undefined {
    if (group?.files.length !== files.length || files.some(({ path }, index) => path !== group.files[index])) {
      log.fail(`cannot check ${files.map(({ name }) => name).join(", ")}: they changed during the run. Run it again.`);
      return undefined;
    }
    const inputs = files.flatMap((file) => this.read(file, log) ?? []);
    const readable = new Set(inputs.filter(({ decoded }) => decoded).map(({ name }) => name));
    const names = new Map(files.map(({ path, name }) => [path, name]));
    return {
      inputs,
      fix: (settings) => [
        ...group
          .fix(this.complete(settings))
          .map((result) => renamed(result, names.get(result.file) ?? result.file))
          .filter(({ file }) => readable.has(file)),
        ...inputs.filter(({ decoded }) => !decoded).map(notText),
      ],
    };
  }
}

function renamed(result: Result, file: string): Result {
  if (file === result.file) return result;
  const findings = new Map(result.findings.map((finding) => [finding, { ...finding, file }]));
  const changes = result.changes.map((change) => {
    return { ...change, findings: change.findings.map((finding) => findings.get(finding) ?? { ...finding, file }) };
  });
  return resultOf({ ...result, file, findings: [...findings.values()], changes });
}
