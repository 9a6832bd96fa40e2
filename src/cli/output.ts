import { fstatSync, writeSync } from "node:fs";
import { visible } from "../report/escape.ts";
import type { Output } from "../report/index.ts";
import { whenReady } from "../run/blocking.ts";
import { causeOf, UsageError } from "../run/errors.ts";

interface Channel extends Output {
  /** The reader has gone, as after `| head`. What is written now is dropped. */
  readonly closed: boolean;
}

export function isTerminal(descriptor: number): boolean {
  // node:tty loads all of Node's networking, which a pipe has no use for.
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

/** Writes straight to a pipe or a file: Node's streams take time to load, and would queue the whole run's output. */
function channel(descriptor: number, name: "stdout" | "stderr"): Channel {
  if (isTerminal(descriptor)) {
    const terminal = process[name];
    return { write: terminal.write.bind(terminal), isTTY: true, columns: terminal.columns, closed: false };
  }
  const self = {
    closed: false,
    write(chunk: string | Uint8Array) {
      const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
      try {
        for (let done = 0; done < bytes.length && !self.closed; ) {
          const count = whenReady(() => writeSync(descriptor, bytes, done));
          self.closed = count === 0;
          done += count;
        }
      } catch (error) {
        self.closed = true;
        const readerLeft = /^(?:EPIPE|ECONNRESET)$/.test((error as NodeJS.ErrnoException).code ?? "");
        if (!readerLeft && name === "stdout") throw new UsageError(`cannot write to stdout: ${causeOf(error)}`);
      }
    },
  };
  return self;
}

export const stdout = channel(1, "stdout");
export const stderr = channel(2, "stderr");

/** One line from the command itself. It may hold a file's name, so control characters are not let through. */
export function say(message: string): void {
  stderr.write(`manifix: ${visible(message)}\n`);
}

/** Keeps what plugins print out of the manifests, the diff and the report. */
export function divertStrayOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}
