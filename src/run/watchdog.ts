import { createContext, Script } from "node:vm";
import { TransformError } from "../engine/types.ts";
import type { Transform } from "../plugin/index.ts";
import { UsageError } from "./errors.ts";
import type { Job } from "./jobs.ts";

const BASE_SECONDS = 5;
const BYTES_PER_EXTRA_SECOND = 20_000;
const MAX_TIMEOUTS = 3;

export interface Watchdog {
  /** The plugins, made to tell the watchdog when they run. */
  readonly plugins: readonly Transform[];
  /** The same job, which throws a TransformError when a plugin keeps it from ending. */
  watch(job: Job): Job;
}

/** Only a script's timeout can stop a synchronous loop, so each job runs as one. */
export function createWatchdog(plugins: readonly Transform[]): Watchdog {
  const script = new Script("work()");
  const context = createContext({ work: undefined });
  let lastCalled = "";
  let timeouts = 0;

  function call({ name }: Transform, method: string, work: () => unknown): void {
    lastCalled = name;
    const returned = work();
    if (!(returned instanceof Promise)) return;
    returned.catch(() => {});
    throw new Error(`${method}() must not be async, since what it reports later would be lost`);
  }

  const watched = (plugin: Transform): Transform => ({
    ...plugin,
    resource: (...args) => call(plugin, "resource", () => plugin.resource(...args)),
    ...(plugin.configFile && {
      configFile: (...args) => call(plugin, "configFile", () => plugin.configFile?.(...args)),
    }),
  });

  const watch = ({ inputs, fix }: Job): Job => ({
    inputs,
    fix(settings) {
      if (timeouts >= MAX_TIMEOUTS) {
        throw new UsageError(`a plugin ran out of time ${timeouts} times, so the remaining files were not tried`);
      }
      const size = inputs.reduce((sum, input) => sum + input.size, 0);
      const seconds = BASE_SECONDS + Math.floor(size / BYTES_PER_EXTRA_SECOND);
      context.work = () => fix(settings);
      try {
        return script.runInContext(context, { timeout: seconds * 1000, displayErrors: false });
      } catch (error) {
        if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
        timeouts++;
        const files = inputs.map(({ name }) => name).join(", ");
        throw new TransformError(lastCalled, files, `it did not finish in ${seconds} seconds`);
      }
    },
  });

  return { plugins: plugins.map(watched), watch };
}
