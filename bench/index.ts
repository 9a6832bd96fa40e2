// npm run bench [-- FOLDER [NODE...]]. See docs/measurements.md. It exits with 1 if a figure misses its mark.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { tool } from "../scripts/cluster/programs.ts";
import { type Contender, cost, race } from "./measure.ts";
import * as work from "./workloads.ts";

const convert = await tool("kubectl-convert");
const [folder, ...otherNodes] = process.argv.slice(2);
const nodes = [
  process.execPath,
  ...(otherNodes.length > 0 ? otherNodes : [await tool("node-22"), await tool("node-24")]),
];
const script = resolve("dist/manifix.cjs");
const scratch = mkdtempSync(join(tmpdir(), "manifix-bench-"));
const MIGRATED = /apiVersion"?: "?apps\/v1\b/;
const DIFF = /^\+.*apps\/v1\b/m;

const manifix = (proof: RegExp, ...args: string[]): Contender => ({
  command: [process.execPath, script, ...args],
  proof,
});
const converting = (...args: string[]): Contender => ({ command: [convert, "--local", ...args], proof: MIGRATED });
const file = (name: string, text: string) => {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
};

function row(title: string, measured: string, mark: string, isReached: boolean): void {
  console.log(`| ${title} | ${measured} | ${mark} | ${isReached ? "yes" : "NO"} |`);
  if (!isReached) process.exitCode = 1;
}

/** Each of `rows` is a title, how many times faster than kubectl-convert it must be, and what it runs. */
function compare(files: string, rows: readonly [string, number, Contender][]): void {
  const contenders = [converting("--recursive", "--filename", files), ...rows.map(([, , each]) => each)];
  const [peer = 0, ...own] = race(contenders, 11, scratch);
  for (const [index, [title, mark]] of rows.entries()) {
    const seconds = own[index] as number;
    const measured = `${(peer / seconds).toFixed(2)} times faster: ${seconds.toFixed(2)} s against ${peer.toFixed(2)} s`;
    row(title, measured, `${mark} times`, peer / seconds >= mark);
  }
}

function speed(textOf: (index: number) => string): void {
  const many = work.writeRepository(join(scratch, "many"), 5000, textOf);
  compare(many, [
    [`5,000 files, dry run, on ${availableParallelism()} cores`, 2.5, manifix(DIFF, many)],
    ["The same with `--jobs 1`", 1.7, manifix(DIFF, many, "--jobs", "1")],
  ]);
  const done = join(scratch, "done");
  const checked = /^Checked \d+ objects in 5000 files/m;
  cpSync(many, done, { recursive: true });
  race([manifix(checked, done, "--write"), manifix(checked, done, "--check", "--cache")], 1, scratch);
  compare(done, [
    ["The same once migrated, `--check`", 4, manifix(checked, done, "--check")],
    ["That again with a warm `--cache`", 10, manifix(checked, done, "--check", "--cache")],
  ]);
}

function startUp(): void {
  const input = file("one.yaml", work.deployment(1));
  const milliseconds = (seconds: number) => `${(seconds * 1000).toFixed(0)} ms`;
  for (const node of nodes) {
    const version = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
    const contenders = [
      { command: [node, script], proof: MIGRATED, input },
      { ...converting("--filename", "-"), input },
      { command: [node, file("empty.cjs", "")], proof: /^/ },
    ];
    const [own = 0, peer = 0, bare = 0] = race(contenders, 41, scratch);
    const times = `${milliseconds(own)} against ${milliseconds(peer)}; Node alone takes ${milliseconds(bare)}`;
    row(
      `One manifest through a pipe, Node ${version}`,
      `${(own / peer).toFixed(2)} times as long: ${times}`,
      "1.1 times",
      own / peer <= 1.1,
    );
  }
}

function memory(textOf: (index: number) => string): void {
  const stream = file("stream.yaml", work.stream(Math.ceil(50e6 / work.manifest(100_000).length)));
  const most = work.writeRepository(join(scratch, "most"), 50_000, textOf);
  const rows: [string, number, Contender][] = [
    ["50,000 files", 350, manifix(DIFF, most)],
    ["The same with `--jobs 2`, the default on four cores or more", 350, manifix(DIFF, most, "--jobs", "2")],
    ["A stream of 50 MB, as a diff", 350, manifix(DIFF, stream)],
    ["The same through a pipe", 350, { ...manifix(MIGRATED), input: stream }],
    ["A `List` of 30,000 through a pipe", 400, { ...manifix(MIGRATED), input: file("list.yaml", work.list(30_000)) }],
  ];
  for (const [title, mark, contender] of rows) {
    const { megabytes } = cost(contender, scratch);
    row(title, `${megabytes.toFixed(0)} MB`, `under ${mark} MB`, megabytes < mark);
  }
}

function growth(): void {
  const inFile = (make: (size: number) => string) => (path: string, size: number) => writeFileSync(path, make(size));
  const shapes: [string, number, (path: string, size: number) => unknown, RegExp?][] = [
    ["files", 1000, (path, size) => work.writeRepository(path, size, work.manifest)],
    ["documents", 1000, inFile(work.stream)],
    ["items of a `List`", 3000, inFile(work.list)],
    ["keys with a fix", 5000, inFile(work.manyKeys), /^\+ {2}key-1: "1"/m],
    ["unknown keys", 5000, inFile(work.unknownKeys)],
    ["items of a flow list", 70_000, inFile(work.flowList)],
    ["lines of a definition", 5000, inFile(work.definition), /^\+.*k8s\.io\/v1$/m],
    ["overlays in a chain", 100, work.writeOverlays],
  ];
  for (const [index, [title, size, write, proof = DIFF]] of shapes.entries()) {
    const costAt = (count: number) => {
      const path = join(scratch, `shape-${index}-${count}`);
      write(path, count);
      return cost(manifix(proof, path), scratch);
    };
    const [small, large] = [costAt(size), costAt(size * 10)];
    const [time, space] = [large.seconds / small.seconds, large.megabytes / small.megabytes];
    const measured = `${time.toFixed(1)} times the time, ${space.toFixed(1)} times the memory`;
    row(`Ten times ${size.toLocaleString("en")} ${title}`, measured, "12 times at most", Math.max(time, space) <= 12);
  }
}

try {
  const texts = folder ? work.textsIn(folder) : undefined;
  const textOf = texts ? (index: number) => texts[index % texts.length] as string : work.manifest;
  console.log("| Work | Measured | Must reach | Reached |\n| --- | --- | --- | --- |");
  speed(textOf);
  startUp();
  memory(textOf);
  growth();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
