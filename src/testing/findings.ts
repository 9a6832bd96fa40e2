// The text of a fixture's `findings.txt`.
import type { Finding } from "../index.ts";

const HEAD = /^(\S+ \S+) ([\w-]+)(\/[\w-]+)? (\[[^\]]*\])/;

/** Each line names its file when the fixture is a folder. */
export function formatFindings(findings: readonly Finding[], namesFiles: boolean): string {
  return findings
    .map(({ file, line, column, severity, check, fix, applied, message, notes = [] }) => {
      const outcome = fix === null ? "no fix" : `${fix}, ${applied ? "applied" : "not applied"}`;
      const head = `${namesFiles ? `${file}:` : ""}${line}:${column} ${severity} ${check} [${outcome}] ${message}\n`;
      return head + notes.map((note) => `  note: ${note}\n`).join("");
    })
    .join("");
}

/**
 * A fixture that was written before checks had names gives only the transform of a built-in finding, and its old
 * wording. Such a line still matches a finding with the same place, severity, transform and outcome.
 */
export function inOlderForm(actual: string, expected: string): string {
  const older = expected.split("\n").filter((line) => HEAD.test(line) && !HEAD.exec(line)?.[3]);
  return actual.replace(/^\S.*\n(?: {2}note: .*\n)*/gm, (finding) => {
    const [, place, transform, check, outcome] = HEAD.exec(finding) ?? [];
    const index = check ? older.findIndex((line) => line.startsWith(`${place} ${transform} ${outcome} `)) : -1;
    return index < 0 ? finding : `${older.splice(index, 1)[0]}\n`;
  });
}
