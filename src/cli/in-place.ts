import { setImmediate } from "node:timers/promises";
import type { Log } from "../run/errors.ts";
import { bytesOf } from "../run/input.ts";
import { writeTogether } from "../run/write.ts";
import type { Destination } from "./destinations.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function inPlace(log: Log): Destination {
  return {
    async take(fixed) {
      const writes = fixed
        .filter(({ result }) => result.changes.length > 0)
        .map(({ input, result }) => ({ input, bytes: bytesOf(input, result) }));
      const failure = writes.length > 0 ? await uninterrupted(() => writeTogether(writes)) : undefined;
      if (failure) log.fail(failure.message);
      return failure?.unwritten ?? [];
    },
    end() {},
  };
}

/** Makes Ctrl-C wait for the work, so that it leaves no temporary file and no half-written group. */
async function uninterrupted<T>(work: () => T): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals) => {
    received = signal;
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return work();
  } finally {
    // Signals arrive between two turns of the event loop.
    await setImmediate();
    await setImmediate();
    for (const signal of SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
