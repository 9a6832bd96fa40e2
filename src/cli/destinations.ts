import type { Result } from "../engine/types.ts";
import type { Log } from "../run/errors.ts";
import { type Input, partsOf } from "../run/input.ts";
import { asDocuments, whyNotApplicable } from "../run/stream.ts";
import { say, stdout } from "./output.ts";

export interface Fixed {
  readonly input: Input;
  readonly result: Result;
}

/** Where the fixed manifests go. */
export interface Destination {
  /** Takes one job's results, and returns the inputs whose changes could not be saved. */
  take(fixed: readonly Fixed[]): Promise<readonly Input[]>;
  end(exitCode: number): void;
}

export const nowhere: Destination = { take: async () => [], end() {} };

/** Holds the manifests back until the exit is known, so that a cluster never gets half a release. */
export function toStdout(log: Log, fileCount: number): Destination {
  const files: Iterable<Uint8Array>[] = [];

  function add({ input, result }: Fixed): void {
    if (input.named && fileCount === 1) return void files.push(partsOf(input, result));
    if (!input.named && result.objects === 0 && result.findings.length === 0) return;
    const reason = input.decoded ? whyNotApplicable(input) : "it is not text";
    if (reason) log.note(`left ${input.name} out of the stream: ${reason}`);
    else files.push([Buffer.from(asDocuments(result.text))]);
  }

  return {
    async take(fixed) {
      for (const each of fixed) add(each);
      return [];
    },
    end(exitCode) {
      if (exitCode === 0) for (const parts of files) for (const part of parts) stdout.write(part);
      else say(`no manifests were printed, since the run failed.${exitCode === 1 ? KEEP_GOING : ""}`);
    },
  };
}

const KEEP_GOING = " Add --keep-going to print them despite errors.";

/** A KRM function answers whatever its exit, since the answer carries the findings. */
export async function toResourceList(): Promise<Destination> {
  const { withResults } = await import("./krm.ts");
  return {
    ...nowhere,
    async take(fixed) {
      for (const { result } of fixed) stdout.write(withResults(result));
      return [];
    },
  };
}
