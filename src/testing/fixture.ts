// Reads and writes a fixture: one input file with its output, or a folder `input` with the files that change in `output`.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FixOptions } from "../index.ts";
import { withSlashes } from "../run/paths.ts";

interface FixtureOptions extends Omit<FixOptions, "plugins"> {
  /** In a folder, the files and folders to fix. Default: all of it. */
  readonly paths?: readonly string[];
  /** What a real server should say of the output. The harness does not read it. */
  readonly cluster?: "accepted" | { readonly skip: string };
}

interface FixtureFile {
  /** Its path inside the folder `input`, or the name of a lone input, such as `input.yaml`. */
  readonly name: string;
  readonly input: string;
  /** The input, when the fixture has no output for it. */
  readonly output: string;
}

/** Its own name, input and output are those of its first file. */
export interface Fixture extends FixtureFile {
  readonly folder: string;
  readonly isFolder: boolean;
  readonly files: readonly [FixtureFile, ...FixtureFile[]];
  readonly findings: string;
  readonly options: FixtureOptions;
}

const OPTIONS = "filename paths target unsafe strict only skip with options variables cluster".split(" ");

/** The folders of the cases in `folder`, in order of name. Having none is an error, so that a wrong path cannot pass. */
export function findFixtures(folder: string): string[] {
  const cases = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  if (cases.length === 0) throw new Error(`${folder} holds no case: each is a folder with an input.yaml`);
  return cases.map((entry) => join(folder, entry.name)).sort();
}

export function readFixture(folder: string): Fixture {
  const read = (...path: string[]) =>
    existsSync(join(folder, ...path)) ? readFileSync(join(folder, ...path), "utf8") : undefined;
  const inputs = filesOf(folder, "input");
  const isFolder = existsSync(join(folder, "input"));
  const [first, ...others] = inputs.map((path) => {
    const input = read(path) ?? "";
    return { name: path.replace(/^input\//, ""), input, output: read(outputPath(path)) ?? input };
  });
  if (!first || (!isFolder && others.length > 0)) throw new Error(`${folder} must hold one input, such as input.yaml`);
  const stray = filesOf(folder, "output").find((path) => !inputs.some((input) => outputPath(input) === path));
  if (stray) throw new Error(`${join(folder, stray)} must be named ${outputPath(inputs[0] ?? "")}, after its input`);

  const options = parseOptions(read("options.json") ?? "{}", join(folder, "options.json"));
  return {
    ...first,
    folder,
    isFolder,
    files: [first, ...others],
    findings: (read("findings.txt") ?? "").replaceAll("\r\n", "\n"),
    options: { ...options, crds: read("crds.yaml"), live: read("live.yaml") },
  };
}

/** Where the expected output of one of a fixture's files is kept. */
export function outputFile({ folder, isFolder }: Fixture, name: string): string {
  return join(folder, outputPath(isFolder ? `input/${name}` : name));
}

export function writeExpectations(fixture: Fixture, outputs: ReadonlyMap<string, string>, findings: string): void {
  if (fixture.isFolder) rmSync(join(fixture.folder, "output"), { recursive: true, force: true });
  for (const { name, input } of fixture.files) {
    const [path, output = input] = [outputFile(fixture, name), outputs.get(name)];
    rmSync(path, { force: true });
    if (output === input) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, output);
  }
  writeFileSync(join(fixture.folder, "findings.txt"), findings);
}

function filesOf(folder: string, stem: "input" | "output"): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => withSlashes(path))
    .filter((path) => [`${stem}.`, `${stem}/`].some((start) => path.startsWith(start)))
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();
}

function outputPath(inputPath: string): string {
  return inputPath.replace("input", "output");
}

function parseOptions(text: string, file: string): FixtureOptions {
  let options: FixtureOptions;
  try {
    options = JSON.parse(text);
  } catch (cause) {
    throw new Error(`${file} is not JSON: ${(cause as Error).message}`, { cause });
  }
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new Error(`${file} has the unknown key "${unknown}": the keys are ${OPTIONS.join(", ")}`);
  return options;
}
