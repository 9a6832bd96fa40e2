// What earlier runs found, for as long as nothing that it depends on has changed.
import { existsSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { remembered } from "../text/remembered.ts";
import { readCacheFile, writeCacheFile } from "./cache-file.ts";
import type { Jobs } from "./divide.ts";
import { type Log, SILENT } from "./errors.ts";
import type { Input } from "./input.ts";
import type { PlannedFile, Task } from "./plan.ts";
import { type Answers, digestOf, digestOfInputs, type Evidence, type Question } from "./trace.ts";

/** `grouping` is set for a chart or a tree. A list is quicker to load than an object. */
type Entry<Value> = readonly [value: Value, own: string, answers: Answers | undefined, grouping: string | undefined];

export class Cache<Value> {
  /** By the name of a task's first file. */
  private readonly entries: Map<string, Entry<Value>>;
  private readonly current: Answers = new Map();
  private grouping: string | undefined;
  private hasChanged = false;

  /** `key` stands for the version and the settings. `grouped` is what the formats read to find their groups. */
  constructor(
    private readonly folder: string,
    private readonly key: string,
    private readonly jobs: Jobs,
    private readonly grouped: Answers,
  ) {
    const stored = readCacheFile(folder, key);
    this.entries = stored ? deserialize(stored) : new Map();
  }

  get(task: Task): Value | undefined {
    const entry = this.entries.get(nameOf(task));
    if (!entry) return undefined;
    const inputs: Input[] = [];
    for (const file of task.files) {
      const input = file.isPipe ? undefined : this.jobs.read(file, SILENT);
      if (!input) return undefined;
      inputs.push(input);
    }
    if (entry[1] !== digestOfInputs(inputs) || entry[3] !== this.groupingOf(task)) return undefined;
    for (const [question, answer] of entry[2] ?? []) if (this.answerTo(question) !== answer) return undefined;
    return entry[0];
  }

  set(task: Task, value: Value, { own, answers }: Evidence): void {
    this.entries.set(nameOf(task), [value, own, answers, this.groupingOf(task)]);
    this.hasChanged = true;
  }

  delete(task: Task): void {
    if (this.entries.delete(nameOf(task))) this.hasChanged = true;
  }

  /** The entries of files that this run did not cover stay, as long as the files do. */
  save(log: Log): void {
    if (!this.hasChanged) return;
    const covered = new Set(this.jobs.plan.tasks.map(nameOf));
    for (const name of this.entries.keys()) if (!covered.has(name) && !existsSync(name)) this.entries.delete(name);
    writeCacheFile(this.folder, this.key, serialize(this.entries), log);
  }

  /** A group depends on which files the run covers, and on the other files that told where each group ends. */
  private groupingOf({ isGroup }: Task): string | undefined {
    if (!isGroup) return undefined;
    if (this.grouping === undefined) {
      const { paths } = this.jobs.plan;
      const covered = new Set(paths.map((path) => `bytes ${path}`));
      const others = [...this.grouped].filter(([question]) => !covered.has(question));
      this.grouping = digestOf(JSON.stringify([paths, others]));
    }
    return this.grouping;
  }

  private answerTo(question: Question): string {
    return remembered(this.current, question, () => {
      const { workspace, trace } = this.jobs;
      const topic = question.slice(0, question.indexOf(" ")) as "bytes" | "list" | "realPath" | "kind";
      const subject = question.slice(topic.length + 1);
      if (topic === "kind") return this.jobs.digestOfKind(subject);
      const stop = trace.listen(this.current);
      workspace[topic](subject);
      stop();
      return this.current.get(question) as string;
    });
  }
}

const nameOf = ({ files }: Task) => (files[0] as PlannedFile).name;
