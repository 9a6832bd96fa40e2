import manifest from "../../package.json" with { type: "json" };
import { type Result, type Source, TransformError } from "../engine/types.ts";
import { createReporter, type FileDetails, type Totals } from "../report/index.ts";
import { causeOf, type Log, UsageError } from "../run/errors.ts";
import { formatOf } from "../run/formats.ts";
import { type Input, untouched } from "../run/input.ts";
import { type Job, jobFor } from "../run/jobs.ts";
import { collectOftenFor } from "../run/memory.ts";
import { encodingOf } from "../text/encoding.ts";
import { type Destination, nowhere, toResourceList, toStdout } from "./destinations.ts";
import type { Flags } from "./flags.ts";
import { isTerminal, say, stderr, stdout } from "./output.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { createProgress } from "./progress.ts";
import { readStdin, type Stdin } from "./stdin.ts";
import { checkUsage, readsStdin } from "./usage.ts";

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
  const { settings, watch } = prepared;
  const { count, jobs } = await findJobs(stdin, paths, prepared, flags, log);
  const { format = "text" } = flags;
  if (flags["list-vars"]) {
    const code = await (await import("./list-vars.ts")).listVariables(sourcesOf(jobs), settings, format);
    return failed ? 2 : code;
  }

  const pipes = flags.stdout || (stdin && !flags.check && !flags.diff && format === "text");
  const mode = flags.write ? "write" : flags.check ? "check" : pipes ? "pipe" : "dry-run";
  const review = flags.interactive ? await startReview() : undefined;
  let destination: Destination = nowhere;
  if (flags.write) destination = (await import("./in-place.ts")).inPlace(log);
  else if (pipes) destination = stdin?.functionFlags ? await toResourceList() : toStdout(log, count);

  progress = createProgress(review ? 0 : count, stderr);
  const reporter = createReporter({
    format,
    mode,
    diff: flags.diff ?? (!stdin && (mode === "dry-run" || mode === "check")),
    target: settings.cluster.release,
    version: manifest.version,
    transforms: settings.transforms,
    verbosity: flags.quiet ? "quiet" : flags.verbose ? "verbose" : "normal",
    stdout,
    stderr,
    beforePrint: progress.clear,
  });

  try {
    for await (const job of jobs) {
      const { inputs, fix } = watch(job);
      collectOftenFor(inputs);
      let results: readonly Result[] = [];
      try {
        results = review ? await review.choose(fix, settings) : fix(settings);
      } catch (error) {
        log.fail(describeFailure(error, inputs));
      }
      const byName = new Map(inputs.map((input) => [input.name, input]));
      const fixed = results.map((result) => ({ result, input: byName.get(result.file) as Input }));
      const unwritten = await destination.take(fixed);
      for (const { result, input } of fixed) reporter.add(result, detailsOf(input, unwritten.includes(input)));
      for (const _ of inputs) progress.tick();
      if (review?.stopped || (stdout.closed && mode === "dry-run")) break;
    }
  } finally {
    review?.close();
    progress.clear();
  }

  const totals = reporter.end();
  const code = review?.interrupted ? INTERRUPTED : failed ? 2 : verdict(totals, flags);
  destination.end(code);
  return code;
}

async function findJobs(
  stdin: Stdin | undefined,
  paths: readonly string[],
  { excluded, settings }: Prepared,
  flags: Flags,
  log: Log,
) {
  if (!stdin) {
    const options = { excluded, skipTestData: flags["skip-test-data"] };
    const { files, testData, halfWritten } = await (await import("../run/find.ts")).findFiles(paths, options, log);
    if (flags.write) (await import("../run/recover.ts")).recoverAround(files, log);
    else if (halfWritten) log.fail("an earlier run was stopped while it wrote these files. Finish it with --write.");
    if (testData[0]) log.note(`left test data alone, such as ${testData[0].name}. Name its path to have it fixed.`);
    return { count: files.length, jobs: (await import("../run/plan.ts")).planJobs(files, [settings], log) };
  }
  const { input } = stdin;
  if (input.name === "<stdin>" || !excluded(input.name, false)) return { count: 1, jobs: [await jobFor(input)] };
  // An editor expects its text back.
  log.note(`passed over ${input.name}: the config ignores it`);
  return { count: 1, jobs: [{ inputs: [input], fix: () => [untouched(input)] }] };
}

async function* sourcesOf(jobs: Iterable<Job> | AsyncIterable<Job>): AsyncGenerator<Source> {
  for await (const { inputs } of jobs) {
    for (const { name, decoded } of inputs) {
      if (decoded) yield { text: decoded.text, file: name, format: await formatOf(name) };
    }
  }
}

async function startReview() {
  if (!isTerminal(0) || !stderr.isTTY) throw new UsageError("--interactive needs a terminal on stdin and stderr");
  return (await import("./interactive.ts")).createReview({ input: process.stdin, output: process.stderr });
}

function describeFailure(error: unknown, inputs: readonly Input[]): string {
  if (error instanceof UsageError) throw error;
  const names = inputs.map(({ name }) => name).join(", ");
  const kept = inputs.length === 1 ? "The file is left as it was" : `These are left as they were: ${names}`;
  if ((error as NodeJS.ErrnoException | undefined)?.syscall) return `cannot check ${names}: ${causeOf(error)}.`;
  return `${error instanceof TransformError ? error.message : `a bug in manifix stopped it on ${names}: ${error}`}. ${kept}`;
}

function detailsOf({ real, bytes, decoded }: Input, unwritten: boolean): FileDetails {
  return { path: real, encode: encodingOf(bytes) === "utf-8" ? undefined : decoded?.encode, unwritten };
}

function verdict({ errors, warnings, changedFiles }: Totals, flags: Flags): 0 | 1 {
  const allowed = Number(flags["max-warnings"] ?? Number.POSITIVE_INFINITY);
  if (warnings > allowed) {
    say(`more warnings remain (${warnings}) than --max-warnings allows (${allowed})`);
    return 1;
  }
  return (errors > 0 && !flags["keep-going"]) || (flags.check && changedFiles > 0) ? 1 : 0;
}
