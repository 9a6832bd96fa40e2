// npm run bench [-- FOLDER]. See docs/measurements.md.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { tool } from "../scripts/cluster/programs.ts";
import { type Contender, peakMegabytes, race } from "./measure.ts";
import { definition, deployment, manifest, manyKeys, stream, textsIn, writeRepository } from "./workloads.ts";

const [convert, yq] = [await tool("kubectl-convert"), await tool("yq")];
const manifix = [process.execPath, resolve("dist/manifix.cjs")];
const scratch = mkdtempSync(join(tmpdir(), "manifix-bench-"));
const MIGRATED = /apiVersion"?: "?apps\/v1\b/;
const SWAP = '(select(.kind == "Deployment") | .apiVersion) = "apps/v1"';

const dryRun = (path: string, proof = /^\+.*apps\/v1\b/m): Contender => ({ command: [...manifix, path], proof });
const file = (name: string, text: string) => {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
};
const repository = (name: string, files: number, textOf = manifest) =>
  writeRepository(join(scratch, name), files, textOf);

function compare(title: string, contenders: Contender[], rounds: number): void {
  const [own = 0, ...peers] = race(contenders, rounds, scratch);
  const others = ["kubectl-convert", "yq"].map((name, index) => {
    const seconds = peers[index] as number;
    return `${name} ${seconds.toFixed(3)} s (${(seconds / own).toFixed(2)} times ours)`;
  });
  console.log(`${title}: manifix ${own.toFixed(3)} s, ${others.join(", ")}`);
}

function scale(title: string, size: number, contender: (size: number) => Contender): void {
  const [small = 0, large = 0] = race([contender(size), contender(size * 10)], 3, scratch);
  console.log(
    `${size} to ${size * 10} ${title}: ${small.toFixed(2)} s to ${large.toFixed(2)} s, ${(large / small).toFixed(1)} times`,
  );
}

try {
  const texts = process.argv[2] ? textsIn(process.argv[2]) : undefined;
  const many = repository("many", 5000, texts ? (index) => texts[index % texts.length] as string : manifest);
  const names = readdirSync(many, { recursive: true, encoding: "utf8" }).filter((name) => name.includes("."));
  compare(
    "5,000 files",
    [
      dryRun(many),
      { command: [convert, "--local", "--recursive", "--filename", many], proof: MIGRATED },
      { command: [yq, "-p", "yaml", "-o", "yaml", SWAP, ...names.map((name) => join("many", name))], proof: MIGRATED },
    ],
    5,
  );

  const input = file("one.yaml", deployment(1));
  const pipes = [manifix, [convert, "--local", "--filename", "-"], [yq, SWAP]];
  compare(
    "one manifest through a pipe",
    pipes.map((command) => ({ command, input, proof: MIGRATED })),
    41,
  );

  scale("files", 1000, (size) => dryRun(repository(`files-${size}`, size)));
  scale("documents", 1000, (size) => dryRun(file(`documents-${size}.yaml`, stream(size))));
  scale("keys", 5000, (size) => dryRun(file(`keys-${size}.yaml`, manyKeys(size)), /^\+ {2}key-1: "1"/m));
  scale("lines of a definition", 5000, (size) =>
    dryRun(file(`lines-${size}.yaml`, definition(size)), /^\+.*k8s\.io\/v1$/m),
  );

  console.log(`50,000 files: ${peakMegabytes(dryRun(repository("most", 50_000)), scratch).toFixed(0)} MB`);
  const large = file("large.yaml", stream(Math.ceil(50e6 / manifest(100_000).length)));
  const [piped, shown] = [{ command: manifix, input: large, proof: MIGRATED }, dryRun(large)].map((each) =>
    peakMegabytes(each, scratch).toFixed(0),
  );
  console.log(`a stream of 50 MB: ${piped} MB in a pipe, ${shown} MB as a diff`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
