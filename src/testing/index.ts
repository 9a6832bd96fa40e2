// `manifix/testing`: the fixture harness. It throws on a mismatch, so it works under any test runner.
import { AssertionError } from "node:assert";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { fix, type Transform } from "../index.ts";
import { lostComments } from "./comments.ts";
import { formatFindings, outputName, readFixture, writeExpectations } from "./fixture.ts";

export { findFixtures } from "./fixture.ts";

export interface CheckOptions {
  /** Write the output and the findings in place of comparing them. Default: `UPDATE_FIXTURES` is `1`. */
  readonly update?: boolean;
}

/**
 * Runs a plugin on one case. Rejects unless the output and the findings are exactly those in the folder, every comment
 * survives and, substitution aside, a second run changes nothing.
 */
export async function checkFixture(
  folder: string,
  plugin: Transform | readonly Transform[],
  { update = process.env.UPDATE_FIXTURES === "1" }: CheckOptions = {},
): Promise<void> {
  const fixture = readFixture(folder);
  const plugins = [plugin].flat();
  const { cluster: _, ...chosen } = fixture.options;
  const options = { filename: fixture.filename, only: plugins.map(({ name }) => name), ...chosen, plugins };

  const first = await fix(fixture.input, options);
  const findings = formatFindings(first.findings);
  if (update) {
    writeExpectations(fixture, first.text, findings);
  } else {
    const hint = "If the change is right, run again with UPDATE_FIXTURES=1.";
    expectText(`${join(folder, outputName(fixture.filename))} differs. ${hint}`, first.text, fixture.output);
    expectText(`${join(folder, "findings.txt")} differs. ${hint}`, findings, fixture.findings);
  }

  const lost = lostComments(fixture.input, first.text);
  if (lost.length > 0) throw new AssertionError({ message: `${folder} loses comments:\n${lost.join("\n")}` });

  const second = await fix(first.text, { ...options, variables: undefined });
  expectText(`${folder} changes again in a second run.`, second.text, first.text);
}

function expectText(problem: string, actual: string, expected: string): void {
  if (actual === expected) return;
  const patch = createTwoFilesPatch("expected", "actual", expected, actual).replace(/^=+\n/, "");
  throw new AssertionError({ message: `${problem}\n${patch.replaceAll("\r", "␍").replaceAll("\uFEFF", "<BOM>")}` });
}
