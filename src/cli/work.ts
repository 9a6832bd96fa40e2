import type { Jobs } from "../run/divide.ts";
import type { Log } from "../run/errors.ts";
import { formatOf } from "../run/formats.ts";
import { untouched } from "../run/input.ts";
import { type Job, jobFor } from "../run/jobs.ts";
import type { Answers } from "../run/trace.ts";
import type { Flags } from "./flags.ts";
import type { Prepared } from "./prepare.ts";
import type { Stdin } from "./stdin.ts";

/** What a run has to do. */
export interface Work {
  /** How many files the jobs have. */
  readonly count: number;
  /** The job for stdin, if that is read. */
  readonly piped: readonly Job[];
  /** Those for the paths. */
  readonly jobs: Jobs | undefined;
  /** With a cache: what the formats read to find their groups. */
  readonly grouping: Answers | undefined;
  /** Jobs for the files that are not rewritten, but may quote a manifest. */
  readonly quoting: Iterable<Job>;
  /** The names of the files that are left alone as test data. */
  readonly testData: readonly string[];
}

export async function findWork(
  stdin: Stdin | undefined,
  paths: readonly string[],
  { excluded, allSettings, baseline }: Prepared,
  flags: Flags,
  caches: boolean,
  log: Log,
): Promise<Work> {
  if (stdin) {
    const { input } = stdin;
    const isIgnored = input.name !== "<stdin>" && excluded(input.name, false);
    if (isIgnored) log.note(`skipped ${input.name}, because the config ignores it.`);
    // An editor expects its text back.
    const job = isIgnored
      ? { inputs: [input], fix: () => [untouched(input)] }
      : jobFor(input, await formatOf(input.name));
    return { count: 1, piped: [job], jobs: undefined, grouping: undefined, quoting: [], testData: [] };
  }

  const { findFiles } = await import("../run/find.ts");
  const search = await findFiles(paths, { excluded, skipTestData: flags["skip-test-data"] }, log);
  const isOther = ({ real }: { real: string }) => real !== baseline?.path;
  const files = search.files.filter(isOther);
  if (flags.write) (await import("../run/recover.ts")).recoverAround(files, log);
  else if (search.halfWritten)
    log.fail("an earlier run was stopped while it wrote these files. Finish it with --write.");
  const quoting = search.quoting.filter(isOther);
  const grouping: Answers | undefined = caches ? new Map() : undefined;
  return {
    count: files.length,
    piped: [],
    jobs: await (await import("../run/divide.ts")).divideIntoJobs(files, allSettings, grouping),
    grouping,
    quoting: quoting.length > 0 ? (await import("../run/quoting.ts")).quotingJobs(quoting) : [],
    testData: search.testData.map(({ name }) => name),
  };
}
