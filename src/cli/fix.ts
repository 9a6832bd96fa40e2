import manifest from "../../package.json" with { type: "json" };
import { type Result, TransformError } from "../engine/types.ts";
import {
  createRenderer,
  createReporter,
  type FileDetails,
  loadReportFormat,
  type ReportOptions,
  type Totals,
} from "../report/index.ts";
import { plural } from "../report/words.ts";
import { causeOf, type Log, UsageError } from "../run/errors.ts";
import type { Input } from "../run/input.ts";
import { collectOftenFor } from "../run/memory.ts";
import { encodingOf } from "../text/encoding.ts";
import { type Destination, nowhere, toResourceList, toStdout } from "./destinations.ts";
import type { Flags } from "./flags.ts";
import { isTerminal, say, stderr, stdout } from "./output.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { createProgress } from "./progress.ts";
import { readStdin, type Stdin } from "./stdin.ts";
import { checkUsage, readsStdin } from "./usage.ts";
import { findWork, type Work } from "./work.ts";

const INTERRUPTED = 130;

/** The main job: read, fix, deliver and report, one file or group at a time. Returns the exit code. */
export async function runFix(given: Flags, paths: readonly string[]): Promise<number> {
  checkUsage(given, paths);
  const stdin = readsStdin(paths) ? await readStdin(given["stdin-filename"]) : undefined;
  const flags = { ...stdin?.functionFlags, ...given };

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
  const work = await findWork(stdin, paths, prepared, flags, log);
  if (flags["list-vars"]) {
    const { listVariables } = await import("./list-vars.ts");
    const code = await listVariables(work.jobs, prepared.allSettings[0], flags.format ?? "text");
    return failed ? 2 : code;
  }

  const review = flags.interactive ? await startReview() : undefined;
  const recording = flags["update-baseline"];
  const options = { ...reportOptions(flags, stdin, prepared), beforePrint: () => progress.clear() };
  const format = await loadReportFormat(flags.format ?? "text");
  const [render, reporter] = [createRenderer(format, options), createReporter(format, options)];
  const destination = await destinationFor(options.mode, stdin, work, log);
  const { baseline } = prepared;
  const targets = new Set<string>();

  /** Returns false when the run is to stop. */
  async function run(jobs: Work["jobs"], uncounted: boolean): Promise<boolean> {
    for await (const job of jobs) {
      const { inputs, fix, settings } = prepared.ready(job);
      collectOftenFor(inputs);
      targets.add(settings.cluster.release);
      let results: readonly Result[] = [];
      try {
        results = review ? await review.choose(fix, settings) : fix(settings);
      } catch (error) {
        log.fail(describeFailure(error, inputs));
      }
      const byName = new Map(inputs.map((input) => [input.name, input]));
      const fixed = results.map((whole) => {
        const { result = whole, known } = baseline?.sift(whole) ?? {};
        if (known) baseline?.tally(whole.file, known, (check) => prepared.runs(whole.file, check));
        return { result, input: byName.get(whole.file) as Input };
      });
      const unwritten = await destination.take(fixed);
      for (const { result, input } of recording ? [] : fixed) {
        reporter.add(render(result, { ...detailsOf(input), unwritten: unwritten.includes(input), uncounted }));
      }
      for (const _ of inputs) progress.tick();
      if (review?.stopped || (stdout.closed && options.mode === "dry-run")) return false;
    }
    return true;
  }

  progress = createProgress(review ? 0 : work.count, stderr);
  try {
    if ((await run(work.jobs, false)) && options.mode !== "pipe") await run(work.quoting, true);
  } finally {
    review?.close();
    progress.clear();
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

function reportOptions(flags: Flags, stdin: Stdin | undefined, { allSettings }: Prepared): ReportOptions {
  const checks = flags.check || flags["fail-on"] || flags["update-baseline"];
  const pipes = flags.stdout || (stdin && !flags.diff && (flags.format ?? "text") === "text");
  const mode = flags.write ? "write" : checks ? "check" : pipes ? "pipe" : "dry-run";
  return {
    mode,
    failOn: flags["fail-on"],
    failsOnChange: flags.check,
    diff: flags.diff ?? (!stdin && (mode === "dry-run" || mode === "check")),
    target: allSettings[0].cluster.release,
    version: manifest.version,
    transforms: [...new Set(allSettings.flatMap(({ transforms }) => transforms))],
    verbosity: flags.quiet ? "quiet" : flags.verbose ? "verbose" : "normal",
    stdout,
    stderr,
  };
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

function describeFailure(error: unknown, inputs: readonly Input[]): string {
  if (error instanceof UsageError) throw error;
  const names = inputs.map(({ name }) => name).join(", ");
  if ((error as NodeJS.ErrnoException | undefined)?.syscall) return `cannot check ${names}: ${causeOf(error)}.`;
  const cause = error instanceof TransformError ? error.message : `a bug in manifix stopped it on ${names}: ${error}`;
  return `${cause}. ${inputs.length === 1 ? "The file is left as it was" : `These are left as they were: ${names}`}.`;
}

function detailsOf({ real, bytes, decoded }: Input): FileDetails {
  return { path: real, encode: encodingOf(bytes) === "utf-8" ? undefined : decoded?.encode };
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
    say(
      `--fail-on ${failOn} found ${plural(failures, failOn === "error" ? "error" : "error or warning", failOn === "error" ? "errors" : "errors or warnings")} in the files as they stand.`,
    );
    return 1;
  }
  return (errors > 0 && !flags["keep-going"]) || (flags.check && changedFiles > 0) ? 1 : 0;
}
