import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { isFixed, isWritten } from "../findings.ts";
import { portablePath, repositoryRoot } from "../paths.ts";
import { caveats, checkedSentence } from "../summary.ts";
import type { RenderOptions, ReportFormat } from "../types.ts";
import { messageWithRemedy } from "../words.ts";

const OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="manifix">\n';
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** A test suite for each file, and a test for each finding. A file with none has one test, which passes. */
export const junit: ReportFormat<string> = {
  renderer(options) {
    const root = repositoryRoot();
    return ({ file, findings, objects }) => {
      if (findings.length === 0 && objects === 0) return [];
      const path = portablePath(file, root);
      const names = new Map<string, number>();
      const tests = findings.map((finding) => {
        const { check, object, line, column, severity } = finding;
        // Readers drop a test whose name they have seen.
        const base = object ? `${check} ${object}` : check;
        const count = (names.get(base) ?? 0) + 1;
        names.set(base, count);
        const text = `${path}:${line}:${column}: ${messageWithRemedy(finding, options)}`;
        const body = fails(finding, options)
          ? `<failure type="${severity}" message="${xml(finding.message)}">${lines(text)}</failure>`
          : `<system-out>${lines(text)}</system-out>`;
        return testCase(path, count > 1 ? `${base} (${count})` : base, body);
      });
      const failures = findings.filter((finding) => fails(finding, options)).length;
      return [testSuite(path, tests.length > 0 ? tests : [testCase(path, "no findings", "")], failures)];
    };
  },
  printer({ stdout, target }) {
    let opening = OPENING;
    const add = (suites: Iterable<string>) => {
      stdout.write(opening + [...suites].join(""));
      opening = "";
    };
    return {
      add,
      end(totals) {
        const summary = lines([`${checkedSentence(totals, target)}.`, ...caveats(totals)].join("\n"));
        const test = `    <testcase classname="manifix" name="summary"><system-out>${summary}</system-out></testcase>\n`;
        add([testSuite("manifix", [test], 0), "</testsuites>\n"]);
      },
    };
  },
};

function fails(finding: TracedFinding, options: RenderOptions): boolean {
  if (finding.consequence || isWritten(finding, options)) return false;
  return finding.severity !== "note" || (Boolean(options.failsOnChange) && isFixed(finding));
}

function testSuite(name: string, tests: readonly string[], failures: number): string {
  const counts = `tests="${tests.length}" failures="${failures}" errors="0"`;
  return `  <testsuite name="${xml(name)}" ${counts}>\n${tests.join("")}  </testsuite>\n`;
}

function testCase(path: string, name: string, body: string): string {
  return `    <testcase classname="${xml(path)}" file="${xml(path)}" name="${xml(name)}">${body}</testcase>\n`;
}

function lines(text: string): string {
  return text.split("\n").map(xml).join("\n");
}

/** XML cannot hold control characters, U+FFFE or U+FFFF, even as entities. */
function xml(text: string): string {
  return visible(text).replace(/[&<>"\uFFFE\uFFFF]/g, (character) => ENTITIES[character] ?? "\uFFFD");
}
