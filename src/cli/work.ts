import type { Log } from "../run/errors.ts";
import { untouched } from "../run/input.ts";
import { type Job, jobFor } from "../run/jobs.ts";
import type { Flags } from "./flags.ts";
import type { Prepared } from "./prepare.ts";
import type { Stdin } from "./stdin.ts";

/** What a run has to do. */
export interface Work {
  /** How many files the jobs have. */
  readonly count: number;
  readonly jobs: Iterable<Job> | AsyncIterable<Job>;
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
  log: Log,
): Promise<Work> {
  if (stdin) {
    const { input } = stdin;
    const isIgnored = input.name !== "<stdin>" && excluded(input.name, false);
    if (isIgnored) log.note(`skipped ${input.name}, because the config ignores it.`);
    // An editor expects its text back.
    const job = isIgnored ? { inputs: [input], fix: () => [untouched(input)] } : await jobFor(input);
    return { count: 1, jobs: [job], quoting: [], testData: [] };
  }

  const { findFiles } = await import("../run/find.ts");
  const search = await findFiles(paths, { excluded, skipTestData: flags["skip-test-data"] }, log);
  const isOther = ({ real }: { real: string }) => real !== baseline?.path;
  const files = search.files.filter(isOther);
  if (flags.write) (await import("../run/recover.ts")).recoverAround(files, log);
  else if (search.halfWritten)
    log.fail("an earlier run was stopped while it wrote these files. Finish it with --write.");
  const quoting = search.quoting.filter(isOther);
  return {
    count: files.length,
    jobs: (await import("../run/divide.ts")).divideIntoJobs(files, allSettings, log),
    quoting: quoting.length > 0 ? (await import("../run/quoting.ts")).quotingJobs(quoting) : [],
    testData: search.testData.map(({ name }) => name),
  };
}
