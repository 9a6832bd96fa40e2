// `manifix/testing`: the fixture harness. It throws on a mismatch, so it works under any test runner.
import { AssertionError } from "node:assert";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { type Finding, fix, type Transform } from "../index.ts";
import { fixFiles } from "../run/fix-files.ts";
import { settingsFor } from "../run/fix-options.ts";
import { lostComments } from "./comments.ts";
import { formatFindings, inOlderForm } from "./findings.ts";
import { type Fixture, outputFile, readFixture, writeExpectations } from "./fixture.ts";

export { findFixtures } from "./fixture.ts";

export interface CheckOptions {
  /** Write the output and the findings in place of comparing them. Default: `UPDATE_FIXTURES` is `1`. */
  readonly update?: boolean;
}

const FIXABLE = /\.(?:ya?ml|json|tpl|md|tf)$|(?:^|\/)Kustomization$/;

/**
 * Runs a plugin on one case. Rejects unless the output and the findings are exactly those in the folder, every comment
 * survives and, substitution aside, a second run changes nothing. With no plugin, the built-in transforms run.
 */
export async function checkFixture(
  folder: string,
  plugin: Transform | readonly Transform[],
  { update = process.env.UPDATE_FIXTURES === "1" }: CheckOptions = {},
): Promise<void> {
  const fixture = readFixture(folder);
  const plugins = [plugin].flat();
  const first = await run(fixture, plugins);
  const findings = formatFindings(first.findings, fixture.isFolder);
  const hint = "If the change is right, run again with UPDATE_FIXTURES=1.";
  if (update) writeExpectations(fixture, first.texts, findings);

  for (const { name, input, output } of fixture.files) {
    const text = first.texts.get(name) ?? input;
    if (!update) expectText(`${outputFile(fixture, name)} differs. ${hint}`, text, output);
    const lost = lostComments(input, text);
    if (lost.length > 0) throw new AssertionError({ message: `${folder} loses comments:\n${lost.join("\n")}` });
  }
  const expected = update ? findings : fixture.findings;
  expectText(`${join(folder, "findings.txt")} differs. ${hint}`, inOlderForm(findings, expected), expected);

  const second = await run(fixture, plugins, first.texts);
  for (const [name, text] of first.texts) {
    expectText(`${folder} changes again in a second run.`, second.texts.get(name) ?? "", text);
  }
}

/** `fixed` holds the texts that a first run gave. */
async function run(
  { folder, isFolder, files, options: { cluster: _, paths, ...chosen } }: Fixture,
  plugins: readonly Transform[],
  fixed?: ReadonlyMap<string, string>,
): Promise<{ texts: Map<string, string>; findings: readonly Finding[] }> {
  const only = plugins.length > 0 ? plugins.map(({ name }) => name) : undefined;
  const options = { only, ...chosen, plugins, ...(fixed && { variables: undefined }) };
  if (!isFolder) {
    const [{ name, input }] = files;
    const { text, findings } = await fix(fixed?.get(name) ?? input, { filename: name, ...options });
    return { texts: new Map([[name, text]]), findings };
  }
  const isGiven = (name: string) => paths?.some((path) => `${name}/`.startsWith(`${path}/`)) ?? true;
  const names = files.map(({ name }) => name).filter((name) => isGiven(name) && FIXABLE.test(name));
  const results = await fixFiles(join(folder, "input"), names, settingsFor(options), fixed);
  return {
    texts: new Map(results.map(({ file, text }) => [file, text])),
    findings: results.flatMap(({ findings }) => findings),
  };
}

function expectText(problem: string, actual: string, expected: string): void {
  if (actual === expected) return;
  const patch = createTwoFilesPatch("expected", "actual", expected, actual).replace(/^=+\n/, "");
  throw new AssertionError({ message: `${problem}\n${patch.replaceAll("\r", "␍").replaceAll("\uFEFF", "<BOM>")}` });
}
