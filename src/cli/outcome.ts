// One job's way from its files to its part of the report. It writes and prints nothing, so any thread can take it.
import { type Result, type Settings, TransformError } from "../engine/types.ts";
import { isSecret } from "../report/findings.ts";
import type { FileDetails, FileReport, Render, ReportOptions } from "../report/index.ts";
import type { Entries } from "../run/baseline-file.ts";
import type { Jobs } from "../run/divide.ts";
import { causeOf, UsageError } from "../run/errors.ts";
import type { Input } from "../run/input.ts";
import type { Job } from "../run/jobs.ts";
import type { Task } from "../run/plan.ts";
import { type Answers, digestOfInputs, type Evidence } from "../run/trace.ts";
import type { Fixed } from "./destinations.ts";
import type { Review } from "./interactive.ts";
import { pluginOutputTo } from "./plugin-output.ts";
import type { Prepared } from "./prepare.ts";

export interface Outcome {
  /** The release that the files were checked for. */
  release: string | undefined;
  /** What plugins printed. */
  readonly printed: (string | Uint8Array)[];
  readonly failures: string[];
  /** Why the run cannot go on. */
  fatal: string | undefined;
  /** What the baseline hid, by file. */
  readonly known: [string, Entries][];
  /** Results that have to be written or printed. They are reported after that, since a write may fail. */
  fixed: readonly Fixed[];
  /** Those of the other results. */
  reports: readonly FileReport[];
  /** Set when the run has a cache, and the outcome cannot hold a part of a Secret. */
  evidence: Evidence | undefined;
}

export function emptyOutcome(): Outcome {
  return {
    release: undefined,
    printed: [],
    failures: [],
    fatal: undefined,
    known: [],
    fixed: [],
    reports: [],
    evidence: undefined,
  };
}

/** Makes the reports' entries now, so that the outcome is plain data. */
export function settle(outcome: Outcome): Outcome {
  outcome.reports = outcome.reports.map(({ totals, entries, once }) => ({ totals, entries: [...entries], once }));
  return outcome;
}

interface PerformerOptions {
  readonly prepared: Prepared;
  readonly mode: ReportOptions["mode"];
  /** Undefined when nothing is reported. */
  readonly render: Render | undefined;
  readonly caches: boolean;
}

export class Performer {
  constructor(private readonly options: PerformerOptions) {}

  /** `choose` lets somebody decide on each fix. */
  async performTasks(jobs: Jobs, tasks: readonly Task[], choose?: Review["choose"]): Promise<Outcome[]> {
    // The cache must know what each file looked at, and a plugin has a time limit for each.
    const mayJoin = tasks.length > 1 && !this.options.caches && this.options.prepared.pluginFiles.length === 0;
    const joined = mayJoin ? this.performPlain(jobs, tasks) : undefined;
    const outcomes: Outcome[] = [];
    for (const task of tasks) outcomes.push(joined?.get(task) ?? (await this.performTask(jobs, task, choose)));
    return outcomes;
  }

  /** Fixes the plain files that have the same settings in one go, which is faster. It leaves the other tasks. */
  private performPlain(jobs: Jobs, tasks: readonly Task[]): Map<Task, Outcome> {
    const [plain, inputs]: [Task[], Input[]] = [[], []];
    let settings: Settings | undefined;
    for (const task of tasks) {
      const input = jobs.plainInput(task);
      const own = input && this.options.prepared.settingsOf(input.name);
      settings ??= own;
      if (!input || own !== settings) continue;
      plain.push(task);
      inputs.push(input);
    }
    const outcomes = new Map<Task, Outcome>();
    let results: readonly Result[];
    try {
      results = settings ? jobs.fixPlain(plain, inputs, settings) : [];
    } catch {
      // Done one by one, the failure is told for the file that causes it.
      return outcomes;
    }
    for (let index = 0; index < results.length; index++) {
      const outcome = emptyOutcome();
      outcome.release = settings?.cluster.release;
      outcomes.set(
        plain[index] as Task,
        this.conclude([results[index] as Result], [inputs[index] as Input], outcome, false),
      );
    }
    return outcomes;
  }

  private async performTask(jobs: Jobs, task: Task, choose: Review["choose"] | undefined): Promise<Outcome> {
    const outcome = emptyOutcome();
    const job = await jobs.open(task, { note() {}, fail: (message) => void outcome.failures.push(message) });
    if (!job) return outcome;
    const answers: Answers | undefined = this.options.caches ? new Map() : undefined;
    const stop = answers && jobs.trace.listen(answers);
    const results = choose ? await this.review(job, outcome, choose) : this.fix(job, outcome);
    stop?.();
    if (answers && !mayShowSecret(results)) {
      outcome.evidence = { own: digestOfInputs(job.inputs), answers: answers.size > 0 ? answers : undefined };
    }
    return this.conclude(results, job.inputs, outcome, false);
  }

  /** For a job that is not part of a plan. An `uncounted` one only adds findings. */
  perform(job: Job, uncounted: boolean): Outcome {
    const outcome = emptyOutcome();
    return this.conclude(this.fix(job, outcome), job.inputs, outcome, uncounted);
  }

  report(fixed: readonly Fixed[], unwritten: readonly Input[], uncounted: boolean): FileReport[] {
    const { render } = this.options;
    if (!render) return [];
    return fixed.map(({ input, result }) => render(result, detailsOf(input, unwritten.includes(input), uncounted)));
  }

  private fix(job: Job, outcome: Outcome): readonly Result[] {
    const { fix, settings } = this.ready(job, outcome);
    const before = pluginOutputTo((chunk) => outcome.printed.push(chunk));
    try {
      return fix(settings);
    } catch (error) {
      return failure(error, job.inputs, outcome);
    } finally {
      pluginOutputTo(before);
    }
  }

  private review(job: Job, outcome: Outcome, choose: Review["choose"]): Promise<readonly Result[]> {
    const { fix, settings } = this.ready(job, outcome);
    return choose(fix, settings).catch((error) => failure(error, job.inputs, outcome));
  }

  private ready(job: Job, outcome: Outcome) {
    const ready = this.options.prepared.ready(job);
    outcome.release = ready.settings.cluster.release;
    return ready;
  }

  private conclude(results: readonly Result[], inputs: readonly Input[], outcome: Outcome, uncounted: boolean) {
    const { prepared, mode } = this.options;
    const byName = inputs.length > 1 ? new Map(inputs.map((input) => [input.name, input])) : undefined;
    const fixed = results.map((whole): Fixed => {
      const sifted = prepared.baseline?.sift(whole);
      if (sifted) outcome.known.push([whole.file, sifted.known]);
      return { result: sifted?.result ?? whole, input: (byName?.get(whole.file) ?? inputs[0]) as Input };
    });
    if (mode === "pipe" || (mode === "write" && results.some(hasChanges))) outcome.fixed = fixed;
    else outcome.reports = this.report(fixed, [], uncounted);
    return outcome;
  }
}

/** A template may put an action before the kind. */
const SECRET = /kind["']?\s*:\s*.{0,200}?\bSecret(?:List)?\b|secretGenerator/;

const hasChanges = ({ changes }: Result) => changes.length > 0;

/** A diff shows the lines around a change, and a finding about no object may be about a Secret that cannot be read. */
function mayShowSecret(results: readonly Result[]): boolean {
  const mayShow = (result: Result) =>
    hasChanges(result) ||
    result.findings.some(({ object }) => !object || isSecret(object) || /^Kustomization/.test(object));
  return results.some(mayShow) && results.some(({ original }) => SECRET.test(original));
}

/** Notes why a job has no results. */
function failure(error: unknown, inputs: readonly Input[], outcome: Outcome): Result[] {
  if (error instanceof UsageError) outcome.fatal = error.message;
  else outcome.failures.push(describeFailure(error, inputs));
  return [];
}

function describeFailure(error: unknown, inputs: readonly Input[]): string {
  const names = inputs.map(({ name }) => name).join(", ");
  if ((error as NodeJS.ErrnoException | undefined)?.syscall) return `cannot check ${names}: ${causeOf(error)}.`;
  const cause = error instanceof TransformError ? error.message : `a bug in manifix stopped it on ${names}: ${error}`;
  return `${cause}. ${inputs.length === 1 ? "The file is left as it was" : `These are left as they were: ${names}`}.`;
}

function detailsOf({ real, isUtf8, decoded }: Input, unwritten: boolean, uncounted: boolean): FileDetails {
  return { path: real, encode: isUtf8 ? undefined : decoded?.encode, unwritten, uncounted };
}
