import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Finding, FixOptions } from "../index.ts";

export interface FixtureOptions extends Omit<FixOptions, "plugins"> {
  /** What a real server should say of the output. The harness does not read it. */
  readonly cluster?: "accepted" | { readonly skip: string };
}

export interface Fixture {
  readonly folder: string;
  /** The input's name in the folder, such as `input.yaml`. */
  readonly filename: string;
  readonly input: string;
  /** The input, when the folder has no output. */
  readonly output: string;
  readonly findings: string;
  readonly options: FixtureOptions;
}

const OPTIONS = ["filename", "target", "unsafe", "only", "skip", "with", "options", "variables", "cluster"];

/** The folders of the cases in `folder`, in order of name. Having none is an error, so that a wrong path cannot pass. */
export function findFixtures(folder: string): string[] {
  const cases = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  if (cases.length === 0) throw new Error(`${folder} holds no case: each is a folder with an input.yaml`);
  return cases.map((entry) => join(folder, entry.name)).sort();
}

export function readFixture(folder: string): Fixture {
  const names = readdirSync(folder);
  const [filename, ...others] = names.filter((name) => name.startsWith("input."));
  if (filename === undefined || others.length > 0) throw new Error(`${folder} must hold one input, such as input.yaml`);
  const stray = names.find((name) => name.startsWith("output.") && name !== outputName(filename));
  if (stray) throw new Error(`${join(folder, stray)} must be named ${outputName(filename)}, after its input`);

  const read = (name: string) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : undefined;
  const input = read(filename) ?? "";
  return {
    folder,
    filename,
    input,
    output: read(outputName(filename)) ?? input,
    findings: (read("findings.txt") ?? "").replaceAll("\r\n", "\n"),
    options: parseOptions(read("options.json") ?? "{}", join(folder, "options.json")),
  };
}

export function writeExpectations(fixture: Fixture, output: string, findings: string): void {
  const outputPath = join(fixture.folder, outputName(fixture.filename));
  if (output === fixture.input) rmSync(outputPath, { force: true });
  else writeFileSync(outputPath, output);
  writeFileSync(join(fixture.folder, "findings.txt"), findings);
}

/** The text of `findings.txt`. */
export function formatFindings(findings: readonly Finding[]): string {
  return findings
    .map(({ line, column, severity, transform, fix, applied, message }) => {
      const outcome = fix === null ? "no fix" : `${fix}, ${applied ? "applied" : "not applied"}`;
      return `${line}:${column} ${severity} ${transform} [${outcome}] ${message}\n`;
    })
    .join("");
}

export function outputName(inputName: string): string {
  return inputName.replace("input", "output");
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
