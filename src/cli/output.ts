import { fstatSync, writeSync } from "node:fs";
import { visible } from "../report/escape.ts";
import type { Output } from "../report/index.ts";
import { whenReady } from "../run/blocking.ts";
import { causeOf, UsageError } from "../run/errors.ts";

const QUEUE_LENGTH = 2 ** 15;
const QUEUE_MS = 100;

interface Channel extends Output {
  /** The reader has gone, as after `| head`. What is written now is dropped. */
  closed: boolean;
  /** Writes at once. A terminal has none. */
  readonly send?: (bytes: Uint8Array) => void;
  queue?: Queue | undefined;
}

interface Queue {
  add(text: string): void;
  flush(): void;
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
  function send(bytes: Uint8Array): void {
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
  }
  const self: Channel = {
    closed: false,
    write(chunk) {
      if (self.queue && typeof chunk === "string" && chunk.length < QUEUE_LENGTH) return self.queue.add(chunk);
      self.queue?.flush();
      send(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
    },
    send,
  };
  return self;
}

function queueFor(send: (bytes: Uint8Array) => void): Queue {
  let text = "";
  let due = 0;
  const flush = () => {
    const bytes = Buffer.from(text);
    text = "";
    due = Date.now() + QUEUE_MS;
    send(bytes);
  };
  return {
    flush,
    add(more) {
      text += more;
      if (text.length >= QUEUE_LENGTH || Date.now() >= due) flush();
    },
  };
}

/** Joins small writes to pipes and files until the function that it returns is called. */
export function queueOutput(): () => void {
  const [out, err] = [fstatSync(1, { bigint: true }), fstatSync(2, { bigint: true })];
  // One queue keeps the order when both go to one place. Windows does not tell pipes apart.
  if (out.ino === 0n) return () => {};
  stdout.queue = stdout.send && queueFor(stdout.send);
  stderr.queue = out.dev === err.dev && out.ino === err.ino ? stdout.queue : stderr.send && queueFor(stderr.send);
  return () => {
    const queues = [stderr.queue, stdout.queue];
    stdout.queue = stderr.queue = undefined;
    for (const queue of queues) queue?.flush();
  };
}

export const stdout = channel(1, "stdout");
export const stderr = channel(2, "stderr");

/** One line from the command itself. It may hold a file's name, so control characters are not let through. */
export function say(message: string): void {
  stderr.write(`manifix: ${visible(message)}\n`);
}
