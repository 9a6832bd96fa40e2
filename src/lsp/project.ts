// The files under one config, and the process that checks them. A thread would not do, because a run's paths start at
// its working directory. A process also keeps a plugin from ending the server or writing into its stream, and a new one
// loads every plugin afresh.
import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { CONFIG_NAMES, upFrom, within } from "../run/paths.ts";
import { stampOf } from "./disk.ts";
import type { Options } from "./options.ts";
import type { Answer, Place, Question, Questions } from "./questions.ts";

const START_SECONDS = 60;

export function placeOf(file: string, workspaceFolders: readonly string[]): Place {
  const folders = [...upFrom(dirname(file))].filter((folder) => existsSync(folder));
  const config = folders.flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name))).find(existsSync);
  const isRoot = (folder: string) => (config && folder === dirname(config)) || existsSync(join(folder, ".git"));
  const root = folders.find(isRoot) ?? folders.find((folder) => workspaceFolders.includes(folder));
  return { root: root ?? (folders[0] as string), config, searches: root !== undefined };
}

export class Project {
  private readonly child: ChildProcess;
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private readonly stamps = new Map<string, string>();
  private readonly started: Promise<void>;
  /** Why it answers no more questions. */
  private failure: string | undefined;

  constructor(place: Place, options: Options, tell: (note: string) => void) {
    if (place.config) this.watch(place.config);
    this.child = fork(join(__dirname, "lsp-checker.js"), {
      cwd: place.root,
      execArgv: [],
      // What a plugin prints goes to stderr, which editors keep as the server's log.
      stdio: ["ignore", 2, 2, "ipc"],
    });
    this.child.on("message", (answer: Answer) => this.waiting.shift()?.(answer));
    this.child.on("error", (error) => this.stop(`its checker could not run: ${error.message}.`));
    this.child.on("exit", (code, signal) => {
      this.stop(`its checker ended with ${signal ?? `exit code ${code}`}. See the language server's log.`);
    });
    this.started = this.start(place, options, tell);
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  /** The config, a plugin, the baseline or a CRD has changed since it was read. */
  get isOutdated(): boolean {
    return [...this.stamps].some(([path, stamp]) => stampOf(path) !== stamp);
  }

  async ask<Name extends keyof Questions>(name: Name, ...args: Parameters<Questions[Name]>) {
    await this.started;
    return this.send(name, ...args);
  }

  stop(why = "its checker was stopped."): void {
    this.failure ??= why;
    // A plugin may be in a loop, where no handler would run.
    this.child.kill("SIGKILL");
    for (const answer of this.waiting.splice(0)) answer({ failure: this.failure });
  }

  private async start(place: Place, { flags, trusted }: Options, tell: (note: string) => void) {
    const { config } = place;
    const isTrusted = config && trusted.some((folder) => within(folder, config) !== undefined);
    // --config grants the trust. Unlike --trust-config, it cannot reach another file than the one that was judged.
    const all = isTrusted ? [...flags, `--config=${config}`] : flags;
    const giveUp = () => this.stop(`the config and its plugins did not load in ${START_SECONDS} seconds.`);
    const timer = setTimeout(giveUp, START_SECONDS * 1000);
    try {
      const { notes, watch, failure } = await this.send("start", all, place);
      const remedy = `Start the server with --trust ${dirname(config ?? "")}`;
      for (const note of notes) tell(note.replace("Add --trust-config", () => remedy));
      for (const path of watch) this.watch(path);
      if (failure) this.stop(failure);
    } catch (error) {
      this.stop((error as Error).message);
    } finally {
      clearTimeout(timer);
    }
  }

  private watch(path: string): void {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
  }

  private async send<Name extends keyof Questions>(name: Name, ...args: Parameters<Questions[Name]>) {
    if (this.failure !== undefined) throw new Error(this.failure);
    const { value, failure } = await new Promise<Answer>((resolve) => {
      this.waiting.push(resolve);
      this.child.send({ name, args } satisfies Question);
    });
    if (failure !== undefined) throw new Error(failure);
    return value as ReturnType<Questions[Name]>;
  }
}
