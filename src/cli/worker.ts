// Both ends of a worker thread: what it is told, and how an outcome comes back.
import { createRenderer, loadReportFormat, type RenderOptions } from "../report/index.ts";
import type { Sharing } from "../run/batches.ts";
import { Jobs } from "../run/divide.ts";
import { SILENT } from "../run/errors.ts";
import { type Input, toInput } from "../run/input.ts";
import type { Plan, Task } from "../run/plan.ts";
import { settingsFiles } from "../run/read.ts";
import { Pool, serve } from "../run/threads.ts";
import type { Flags } from "./flags.ts";
import { emptyOutcome, type Outcome, Performer, settle } from "./outcome.ts";
import { pluginOutputTo } from "./plugin-output.ts";
import { prepare } from "./prepare.ts";
import { reportOptions } from "./report-options.ts";
import type { TaskRun } from "./tasks.ts";

interface Setup {
  readonly flags: Flags;
  readonly settingsFiles: typeof settingsFiles;
  readonly plan: Plan;
  readonly terminals: Pick<RenderOptions, "stdout" | "stderr">;
  readonly caches: boolean;
}

export function startWorkers(
  run: TaskRun,
  sharing: Sharing,
  perform: (batch: readonly number[]) => Promise<Outcome[]>,
) {
  const { flags, jobs, options, grouping } = run;
  const shapeOf = ({ isTTY, columns }: RenderOptions["stdout"]) => ({ isTTY, columns });
  const terminals = { stdout: shapeOf(options.stdout), stderr: shapeOf(options.stderr) };
  const { paths, tasks, gathered } = jobs.plan;
  // A worker needs the other files' paths only to find the groups.
  const plan = { paths: tasks.some(({ isGroup }) => isGroup) ? paths : [], tasks: [], gathered };
  const setup: Setup = { flags, settingsFiles, plan, terminals, caches: grouping !== undefined };
  return new Pool<Outcome, Outcome>({
    ...sharing,
    script: new URL("manifix.cjs", import.meta.url),
    setup,
    describe: (task) => tasks[task],
    perform,
    receive: (outcome) => withInputs(outcome, (input) => toInput(input, Buffer.from(input.bytes.buffer))),
    lose(task, cause) {
      const names = tasks[task]?.files.map(({ name }) => name).join(", ");
      const outcome = emptyOutcome();
      outcome.failures.push(
        `cannot check ${names}: its thread stopped (${cause}). Nothing in it was changed. Try --jobs 1.`,
      );
      return outcome;
    },
  });
}

export function runWorker(): Promise<void> {
  return serve(async ({ flags, settingsFiles: files, plan, terminals, caches }: Setup) => {
    for (const [path, bytes] of files) settingsFiles.set(path, bytes);
    // The main thread has shown what plugins print as they load, and the notes.
    pluginOutputTo(() => {});
    const prepared = await prepare(flags, SILENT.note);
    const options = { ...reportOptions(flags, false, prepared), ...terminals };
    const format = await loadReportFormat(flags.format ?? "text");
    const render = flags["update-baseline"] ? undefined : createRenderer(format, options);
    const performer = new Performer({ prepared, mode: options.mode, render, caches });
    const jobs = new Jobs(plan, prepared.allSettings);
    // The bytes are a part of a larger buffer, all of which would be sent.
    const sendable = (input: Input) => ({ ...input, bytes: new Uint8Array(input.bytes) as Buffer, decoded: undefined });
    return async (tasks: readonly Task[]) =>
      (await performer.performTasks(jobs, tasks)).map((outcome) => withInputs(settle(outcome), sendable));
  });
}

function withInputs(outcome: Outcome, convert: (input: Input) => Input): Outcome {
  outcome.fixed = outcome.fixed.map(({ input, result }) => ({ input: convert(input), result }));
  return outcome;
}
