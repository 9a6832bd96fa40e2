// Gets the outcome of each task in turn: from the cache, from a worker, or from this thread.
import type { ReportOptions } from "../report/index.ts";
import { sharingOf } from "../run/batches.ts";
import type { Jobs } from "../run/divide.ts";
import type { Log } from "../run/errors.ts";
import type { Task } from "../run/plan.ts";
import type { Answers } from "../run/trace.ts";
import { tuneForLongRun } from "../run/tuning.ts";
import type { Flags } from "./flags.ts";
import type { Review } from "./interactive.ts";
import type { Outcome, Performer } from "./outcome.ts";
import type { Prepared } from "./prepare.ts";

export interface TaskRun {
  readonly jobs: Jobs;
  /** Set when the run has a cache. */
  readonly grouping: Answers | undefined;
  readonly performer: Performer;
  readonly prepared: Prepared;
  readonly flags: Flags;
  readonly options: ReportOptions;
  readonly review: Review | undefined;
  readonly log: Log;
}

/** `deliver` gives false to stop the run, and then so does this. */
export async function runTasks(
  run: TaskRun,
  deliver: (outcome: Outcome, files: number) => Promise<boolean>,
): Promise<boolean> {
  const { jobs, grouping, performer, flags, review, log } = run;
  const { tasks } = jobs.plan;
  const cache = grouping && (await (await import("./caching.ts")).openCache(run, grouping));
  const cached = cache ? tasks.map(cache.get) : [];
  const perform = (batch: readonly number[]) =>
    performer.performTasks(
      jobs,
      batch.map((index) => tasks[index] as Task),
      review?.choose,
    );

  // Only this thread knows what a file held before it was written, and a chart or a tree may read any file.
  const isShared = (index: number) => !review && !cached[index] && !(flags.write && tasks[index]?.isGroup);
  const sharing = sharingOf(tasks, isShared, flags.jobs === undefined ? undefined : Number(flags.jobs));
  if (sharing.isLong && sharing.workers === 0) tuneForLongRun();
  const pool = sharing.workers > 0 ? (await import("./worker.ts")).startWorkers(run, sharing, perform) : undefined;
  /** Not a Map, whose discarded tables would keep each outcome alive until a full garbage collection. */
  const outcomes = new Array<Outcome | undefined>(tasks.length);
  let nextBatch = 0;
  try {
    for (let index = 0; index < tasks.length; index++) {
      if (!cached[index] && !outcomes[index]) {
        const number = sharing.batches[nextBatch]?.[0] === index ? nextBatch++ : undefined;
        const batch = number === undefined ? [index] : (sharing.batches[number] as number[]);
        const done = await (pool && number !== undefined ? pool.take(number) : perform(batch));
        for (let place = 0; place < batch.length; place++) outcomes[batch[place] as number] = done[place];
      }
      const task = tasks[index] as Task;
      const outcome = cached[index] ?? (outcomes[index] as Outcome);
      outcomes[index] = undefined;
      if (!cached[index]) cache?.put(task, outcome);
      if (flags.write) for (const { input } of outcome.fixed) jobs.keepOriginal(task, input);
      if (!(await deliver(outcome, task.files.length))) return false;
    }
    return true;
  } finally {
    pool?.close();
    cache?.save(log);
  }
}
