// Times whole processes.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";

export interface Contender {
  readonly command: readonly string[];
  /** The file on stdin. */
  readonly input?: string;
  /** Its stdout or its stderr must match, or the work was not done. */
  readonly proof: RegExp;
}

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

function run({ command: [program = "", ...args], input, proof }: Contender, scratch: string) {
  const output = join(scratch, "output");
  const stdio = [openSync(input ?? devNull, "r"), openSync(output, "w"), openSync(`${output}.log`, "w")];
  const start = performance.now();
  const { error, signal } = spawnSync(program, args, {
    cwd: scratch,
    stdio,
    env: { PATH: process.env.PATH, KUBECONFIG: devNull },
  });
  const seconds = (performance.now() - start) / 1000;
  for (const descriptor of stdio) closeSync(descriptor);
  const log = readFileSync(`${output}.log`, "utf8");
  if (error || signal || !(proof.test(readFileSync(output, "latin1")) || proof.test(log)))
    throw new Error(`${program} did not do the work: ${error ?? log.slice(-500)}`);
  return { seconds, log };
}

/** The median seconds of each. They take turns, so that a busy machine slows all alike. */
export function race(contenders: readonly Contender[], rounds: number, scratch: string): number[] {
  const all = Array.from({ length: rounds }, () => contenders.map((each) => run(each, scratch).seconds));
  return contenders.map(
    (_, index) => all.map((round) => round[index] as number).sort((a, b) => a - b)[rounds >> 1] as number,
  );
}

/** One run of a Node program: its time, and its peak memory with all its threads. */
export function cost(contender: Contender, scratch: string): { seconds: number; megabytes: number } {
  // A process starts with its parent's size as its peak, so a small shell stands between.
  const command = ["sh", "-c", '"$@"; exit', "sh", ...contender.command.toSpliced(1, 0, "--import", REPORT_PEAK)];
  const { seconds, log } = run({ ...contender, command }, scratch);
  return { seconds, megabytes: Number(/peak (\d+)\s*$/.exec(log)?.[1]) / 1000 };
}
