// Which outcomes a run keeps in its cache, and under what key.
import { repositoryRoot } from "../report/paths.ts";
import { Cache } from "../run/cache.ts";
import type { Log } from "../run/errors.ts";
import type { Task } from "../run/plan.ts";
import { settingsFiles } from "../run/read.ts";
import { type Answers, digestOf } from "../run/trace.ts";
import { remembered } from "../text/remembered.ts";
import { type Outcome, settle } from "./outcome.ts";
import type { TaskRun } from "./tasks.ts";

/** The build puts a digest of the command's code here. */
const BUILD = "MANIFIX_BUILD_DIGEST";

export async function openCache(run: TaskRun, grouping: Answers) {
  const folder = run.flags["cache-location"] ?? ".manifix-cache";
  const cache = new Cache<Outcome>(folder, await keyOf(run), run.jobs, grouping);
  // Most files have nothing to say but their counts. Those that say the same share one outcome, which is stored once.
  const quiet = new Map<string, Outcome>();
  const spellOut = (_: string, value: unknown) => (value instanceof Map || value instanceof Set ? [...value] : value);

  return {
    get: (task: Task) => cache.get(task),
    save: (log: Log) => cache.save(log),
    put(task: Task, outcome: Outcome): void {
      const { evidence, failures, printed, fixed, fatal } = outcome;
      if (!evidence || fatal !== undefined || failures.length + printed.length + fixed.length > 0) {
        cache.delete(task);
        return;
      }
      outcome.evidence = undefined;
      const isQuiet = settle(outcome).reports.every(({ entries }) => (entries as unknown[]).length === 0);
      cache.set(
        task,
        isQuiet ? remembered(quiet, JSON.stringify(outcome, spellOut), () => outcome) : outcome,
        evidence,
      );
    },
  };
}

/** All that every outcome depends on. */
async function keyOf({ flags, options, prepared: { pluginFiles } }: TaskRun): Promise<string> {
  const { jobs, "cache-location": location, ...others } = flags;
  const terminals = [options.stdout, options.stderr].map(
    ({ isTTY, columns }) => isTTY && [columns, process.env.NO_COLOR, process.env.TERM],
  );
  const code = pluginFiles.length > 0 ? (await import("../run/plugin-code.ts")).codeOf(pluginFiles) : [];
  const settings = [process.version, process.cwd(), repositoryRoot(), Object.entries(others).sort(), terminals];
  const files = [...settingsFiles, ...code].map(([path, bytes]) => [path, digestOf(bytes)]);
  return digestOf(JSON.stringify([BUILD, settings, files]));
}
