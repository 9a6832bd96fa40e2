// Shares batches of numbered tasks among threads, and hands their results to the main thread in order.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from "node:worker_threads";
import { causeOf } from "./errors.ts";
import { WORKER_ARGUMENT } from "./worker-argument.ts";

/** How many batches may be done ahead of the one that is being reported, for each thread. It bounds memory. */
const AHEAD = 12;
/** Places in the memory that the threads share. After these comes the batch that each worker has in hand. */
const [NEXT, LIMIT, IN_HAND] = [0, 1, 2];

interface Orders<Setup> {
  readonly setup: Setup;
  /** The JSON of each batch's descriptions. All are in one buffer, which no thread copies. */
  readonly batches: readonly Uint8Array[];
  readonly counters: Int32Array;
  readonly id: number;
  readonly port: MessagePort;
}

export interface PoolOptions<Done, Sent> {
  /** The script that workers run, which calls `serve`. */
  readonly script: URL;
  readonly workers: number;
  /** Plain data, for `serve`. */
  readonly setup: unknown;
  /** There are more of them than workers. */
  readonly batches: readonly (readonly number[])[];
  /** What a worker is told of a task, as JSON. */
  describe(task: number): unknown;
  /** Does a batch on the main thread. */
  perform(batch: readonly number[]): Promise<Done[]>;
  receive(sent: Sent): Done;
  /** What stands for a task of a worker that died. */
  lose(task: number, cause: string): Done;
}

/** The main thread's side. It works too: each thread takes the next batch when it is free. */
export class Pool<Done, Sent> {
  private readonly counters: Int32Array;
  /** The results of each batch that has not been taken. Undefined for one that a worker left to the main thread. */
  private readonly done = new Map<number, Done[] | undefined>();
  private readonly workers: { worker: Worker; port: MessagePort }[] = [];
  private wake = () => {};

  constructor(private readonly options: PoolOptions<Done, Sent>) {
    const { workers, batches, describe } = options;
    this.done.set(0, undefined);
    this.counters = new Int32Array(new SharedArrayBuffer((IN_HAND + workers) * Int32Array.BYTES_PER_ELEMENT));
    this.counters[NEXT] = workers + 1;
    this.allowFrom(0);
    const described = inSharedMemory(batches.map((batch) => JSON.stringify(batch.map(describe))));
    for (let id = 0; id < workers; id++) this.start(id, described);
  }

  /** Batches are asked for in their order. */
  async take(batch: number): Promise<Done[]> {
    const perform = (number: number) => this.options.perform(this.options.batches[number] ?? []);
    this.allowFrom(batch);
    for (;;) {
      if (!this.done.has(batch)) for (const { port } of this.workers) this.drain(port);
      const done = this.done.get(batch);
      if (this.done.delete(batch)) return done ?? perform(batch);
      const free = this.claim();
      if (free === undefined) await new Promise<void>((wake) => Object.assign(this, { wake }));
      else this.done.set(free, await perform(free));
    }
  }

  close(): void {
    for (const { worker, port } of this.workers) {
      port.close();
      void worker.terminate();
    }
  }

  /** Worker 0 begins with batch 1, and so on. */
  private start(id: number, described: readonly Uint8Array[]): void {
    const { port1: port, port2 } = new MessageChannel();
    const orders: Orders<unknown> = {
      setup: this.options.setup,
      batches: described,
      counters: this.counters,
      id,
      port: port2,
    };
    let worker: Worker;
    try {
      worker = new Worker(this.options.script, {
        argv: [WORKER_ARGUMENT],
        workerData: orders,
        transferList: [port2],
      });
    } catch (error) {
      this.bury(id, causeOf(error));
      return;
    }
    this.workers.push({ worker, port });
    port.on("message", (message) => this.accept(message));
    let cause: string | undefined;
    worker.on("error", (error) => {
      cause = causeOf(error);
    });
    worker.on("exit", (code) => {
      this.drain(port);
      this.bury(id, cause ?? `it exited with code ${code}`);
    });
  }

  /** A worker that could not start leaves its batch to the main thread. What killed one at work is not tried again. */
  private bury(id: number, cause: string): void {
    const { batches, lose } = this.options;
    const inHand = Atomics.load(this.counters, IN_HAND + id);
    if (inHand === 0) this.done.set(id + 1, undefined);
    else if (!this.done.has(inHand))
      this.done.set(
        inHand,
        batches[inHand]?.map((task) => lose(task, cause)),
      );
    this.wake();
  }

  private allowFrom(batch: number): void {
    Atomics.store(this.counters, LIMIT, batch + AHEAD * (this.options.workers + 1));
    Atomics.notify(this.counters, LIMIT);
  }

  private claim(): number | undefined {
    const end = Math.min(this.options.batches.length, Atomics.load(this.counters, LIMIT));
    for (let next = Atomics.load(this.counters, NEXT); next < end; next++) {
      if (Atomics.compareExchange(this.counters, NEXT, next, next + 1) === next) return next;
    }
    return undefined;
  }

  private drain(port: MessagePort): void {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) this.accept(next.message);
  }

  private accept([batch, results]: readonly [number, readonly Sent[]]): void {
    this.done.set(batch, results.map(this.options.receive));
    this.wake();
  }
}

function inSharedMemory(texts: readonly string[]): Uint8Array[] {
  const buffer = Buffer.from(new SharedArrayBuffer(texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0)));
  let end = 0;
  return texts.map((text) => {
    const start = end;
    end += buffer.write(text, start);
    return buffer.subarray(start, end);
  });
}

/** A worker's side. `start` gets the pool's `setup`, and gives the function that does a batch. */
export async function serve<Setup, Task>(start: (setup: Setup) => Promise<(tasks: Task[]) => Promise<unknown[]>>) {
  const { setup, batches, counters, id, port }: Orders<Setup> = workerData;
  const perform = await start(setup);
  Atomics.store(counters, IN_HAND + id, id + 1);
  for (let batch = id + 1; batch < batches.length; ) {
    for (let limit = Atomics.load(counters, LIMIT); batch >= limit; limit = Atomics.load(counters, LIMIT)) {
      Atomics.wait(counters, LIMIT, limit);
    }
    const tasks: Task[] = JSON.parse(Buffer.from(batches[batch] as Uint8Array).toString());
    port.postMessage([batch, await perform(tasks)]);
    batch = Atomics.add(counters, NEXT, 1);
    Atomics.store(counters, IN_HAND + id, batch);
  }
}
