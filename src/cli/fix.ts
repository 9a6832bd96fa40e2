import { createRenderer, createReporter, loadReportFormat, type ReportOptions, type Totals } from "../report/index.ts";
import { plural } from "../report/words.ts";
import { type Log, UsageError } from "../run/errors.ts";
import { type Destination, nowhere, toResourceList, toStdout } from "./destinations.ts";
import type { Flags } from "./flags.ts";
import { type Outcome, Performer } from "./outcome.ts";
import { isTerminal, queueOutput, say, stderr, stdout } from "./output.ts";
import { prepare } from "./prepare.ts";
import { createProgress } from "./progress.ts";
import { reportOptions } from "./report-options.ts";
import { readStdin, type Stdin } from "./stdin.ts";
import { checkUsage, readsStdin, substitutes } from "./usage.ts";
import { findWork, type Work } from "./work.ts";

const INTERRUPTED = 130;

/** The main job: read, fix, deliver and report. Returns the exit code. */
export async function runFix(given: Flags, paths: readonly string[]): Promise<number> {
  checkUsage(given, paths);
  const stdin = readsStdin(paths) ? await readStdin(given["stdin-filename"]) : undefined;
  const flags = { ...stdin?.functionFlags, ...given };
  if (stdin?.functionFlags) checkUsage(flags, paths);

  let failed = false;
  let progress = createProgress(0, stderr);
  const tell = (message: string) => {
    progress.clear();
    say(message);
  };
  const log: Log = {
    note: flags.quiet ? () => {} : tell,
    fail(message) {
      failed = true;
      tell(message);
    },
  };

  const prepared = await prepare(flags, log.note);
  const options = { ...reportOptions(flags, stdin !== undefined, prepared), beforePrint: () => progress.clear() };
  const caches = usesCache(flags, options.mode, stdin !== undefined, log);
  const work = await findWork(stdin, paths, prepared, flags, caches, log);
  if (flags["list-vars"]) {
    const { listVariables } = await import("./list-vars.ts");
    const jobs = work.jobs?.all(log) ?? work.piped;
    const code = await listVariables(jobs, prepared.allSettings[0], flags.format ?? "text");
    return failed ? 2 : code;
  }

  const review = flags.interactive ? await startReview() : undefined;
  const recording = flags["update-baseline"];
  const format = await loadReportFormat(flags.format ?? "text");
  const reporter = createReporter(format, options);
  const render = recording ? undefined : createRenderer(format, options);
  const performer = new Performer({ prepared, mode: options.mode, render, caches });
  const destination = await destinationFor(options.mode, stdin, work, log);
  const { baseline } = prepared;
  const targets = new Set<string>();

  /** Returns false when the run is to stop. */
  async function deliver(outcome: Outcome, files: number): Promise<boolean> {
    const { release, printed, failures, fatal, known, fixed, reports } = outcome;
    for (const chunk of printed) stderr.write(chunk);
    for (const failure of failures) log.fail(failure);
    if (fatal !== undefined) throw new UsageError(fatal);
    if (release) targets.add(release);
    for (const [file, entries] of known) baseline?.tally(file, entries, (check) => prepared.runs(file, check));
    const all = fixed.length > 0 ? performer.report(fixed, await destination.take(fixed), false) : reports;
    for (const report of all) reporter.add(report);
    for (let count = 0; count < files; count++) progress.tick();
    return !review?.stopped && !(stdout.closed && options.mode === "dry-run");
  }

  async function run(): Promise<void> {
    for (const job of work.piped) await deliver(performer.perform(job, false), 1);
    if (work.jobs) {
      const { runTasks } = await import("./tasks.ts");
      const { jobs, grouping } = work;
      if (!(await runTasks({ jobs, grouping, performer, prepared, flags, options, review, log }, deliver))) return;
    }
    for (const job of options.mode === "pipe" ? [] : work.quoting) {
      if (!(await deliver(performer.perform(job, true), 0))) return;
    }
  }

  progress = createProgress(review ? 0 : work.count, stderr);
  // What has been written is told at once, since a signal may end the run.
  const flush = stdin || flags.write ? undefined : queueOutput();
  try {
    await run();
  } finally {
    review?.close();
    progress.clear();
    flush?.();
  }

  if (recording) {
    if (failed) throw new UsageError("the baseline was not written, since some files could not be checked.");
    log.note(`the baseline now holds ${plural(baseline?.save() ?? 0, "finding")}.`);
    return 0;
  }
  const totals = reporter.end({
    testData: work.testData,
    baseline: baseline?.counts(),
    targets: [...targets].some((target) => target !== options.target) ? [...targets].sort() : undefined,
  });
  const code = review?.interrupted ? INTERRUPTED : failed ? 2 : verdict(totals, flags);
  destination.end(code);
  return code;
}

function usesCache(flags: Flags, mode: ReportOptions["mode"], isPiped: boolean, log: Log): boolean {
  if (!flags.cache || isPiped || mode === "pipe" || flags.interactive || flags["list-vars"]) return false;
  if (substitutes(flags)) log.note("the cache is not used with variables, whose values may be secrets.");
  return !substitutes(flags);
}

async function destinationFor(
  mode: ReportOptions["mode"],
  stdin: Stdin | undefined,
  { count }: Work,
  log: Log,
): Promise<Destination> {
  if (mode === "write") return (await import("./in-place.ts")).inPlace(log);
  if (mode !== "pipe") return nowhere;
  return stdin?.functionFlags ? toResourceList() : toStdout(log, count);
}

async function startReview() {
  if (!isTerminal(0) || !stderr.isTTY) throw new UsageError("--interactive needs a terminal on stdin and stderr.");
  return (await import("./interactive.ts")).createReview({ input: process.stdin, output: process.stderr });
}

function verdict({ errors, warnings, errorsFound, warningsFound, changedFiles }: Totals, flags: Flags): 0 | 1 {
  const allowed = Number(flags["max-warnings"] ?? Number.POSITIVE_INFINITY);
  if (warnings > allowed) {
    say(`${plural(warnings, "warning remains", "warnings remain")}, and --max-warnings allows ${allowed}.`);
    return 1;
  }
  const failOn = flags["fail-on"];
  const failures = failOn ? errorsFound + (failOn === "warning" ? warningsFound : 0) : 0;
  if (failures > 0) {
    const found =
      failOn === "error" ? plural(failures, "error") : plural(failures, "error or warning", "errors or warnings");
    say(`--fail-on ${failOn} found ${found} in the files as they stand.`);
    return 1;
  }
  return (errors > 0 && !flags["keep-going"]) || (flags.check && changedFiles > 0) ? 1 : 0;
}
