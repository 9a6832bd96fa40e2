import { causeOf, UsageError } from "../run/errors.ts";
import { WORKER_ARGUMENT } from "../run/worker-argument.ts";
import { dispatch } from "./dispatch.ts";
import { say, stderr } from "./output.ts";

// Should the run never settle, as when a plugin waits for ever while it loads, that is no success.
process.exitCode = 2;

const isWorker = process.argv[2] === WORKER_ARGUMENT;

// A worker's failure is left unhandled, so that it reaches the main thread.
if (isWorker) void import("./worker.ts").then(({ runWorker }) => runWorker());
else
  dispatch(process.argv.slice(2)).then(
    (code) => {
      process.exitCode = code;
      // With nothing left to wait for, this only spares Node the tidying of its heap.
      if (process.getActiveResourcesInfo().length === 0) process.exit();
    },
    (error: unknown) => {
      const isBug = !(error instanceof UsageError) && !(error as NodeJS.ErrnoException)?.syscall;
      say(isBug ? `this is a bug in manifix: ${causeOf(error)}` : (error as Error).message);
      if (isBug && error instanceof Error) stderr.write(`${error.stack}\n`);
    },
  );
