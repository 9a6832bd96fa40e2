import { expect, test } from "vitest";
import { finding, fixed, report, result } from "./support.ts";

const splices = [{ start: 3, end: 4, text: "2" }];
const print = (format, results, options = {}) => report(results, { format, ...options }).stdout;

test("json holds the public fields and the summary", () => {
  const findings = [fixed({ objectId: "0", consequence: false })];
  expect(JSON.parse(print("json", [result({ splices, findings }), result(), result({ findings })]))).toEqual({
    version: 1,
    findings: [fixed(), fixed()],
    summary: {
      target: "1.34",
      files: 3,
      changedFiles: 1,
      objects: 3,
      checked: 3,
      unchecked: 0,
      uncheckedByReason: {},
      refusedForUnknownKeys: 0,
      testDataFiles: 0,
      leftByCheck: {},
      fixes: 2,
      unsafeFixes: 0,
      manual: 0,
      errors: 0,
      warnings: 0,
      fixesByTransform: { demo: 2 },
      wouldApply: [],
    },
  });
});

test("json and sarif are whole with no findings", () => {
  expect(JSON.parse(print("json", [])).findings).toEqual([]);
  expect(JSON.parse(print("sarif", [])).runs[0].results).toEqual([]);
});

test("sarif gives a document's fix once, and never a substituted value", () => {
  const findings = [fixed(), fixed({ transform: "syntax", message: "[a](b) {0}" })];
  const [run] = JSON.parse(print("sarif", [result({ file: "my app/a#1.yaml", splices, findings })])).runs;
  expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(["demo", "syntax"]);
  expect(run.results[0].fixes[0].artifactChanges).toEqual([
    {
      artifactLocation: { uri: "my%20app/a%231.yaml" },
      replacements: [
        { deletedRegion: { startLine: 1, startColumn: 4, endLine: 1, endColumn: 5 }, insertedContent: { text: "2" } },
      ],
    },
  ]);
  expect(run.results[1].fixes).toBeUndefined();
  expect(run.results[1].message.text).toBe("Pod/web: \\[a\\](b) {{0}}");
  expect(print("sarif", [result({ splices, findings, substituted: true })])).not.toContain("insertedContent");
});

test("github gives one annotation for each finding, whatever its text", () => {
  const findings = [finding({ file: "a,b:c.yaml", message: "50%\n::stop-commands::x" }), fixed({ severity: "note" })];
  expect(print("github", [result({ findings })])).toBe(
    "::error file=a%2Cb%3Ac.yaml,line=1,col=1,title=manifix demo::Pod/web: 50%25%0A::stop-commands::x\n" +
      "::notice file=a.yaml,line=1,col=1,title=manifix demo::Pod/web: it is wrong (manifix --write fixes this)\n",
  );
});

test("markdown tells what changed, what behaves differently and what is left", () => {
  const findings = [
    fixed({ message: "moved to apps/v1, as it must" }),
    fixed({ line: 5, message: "moved to apps/v1, as it must" }),
    fixed({ message: "a rule is dropped", severity: "warning", consequence: true }),
    fixed({ message: "pods restart", fix: "unsafe" }),
    finding({ fix: "unsafe" }),
  ];
  expect(print("markdown", [result({ splices, findings })])).toMatchInlineSnapshot(`
    "## Manifest fixes for Kubernetes 1.34

    Checked 1 object in 1 file for Kubernetes 1.34, with 3 fixes in 1 file. 1 finding is left for a person.

    ### What changed

    - **demo**: moved to \`apps/v1\`, as it must
      - \`a.yaml:1\` \`Pod/web\`
      - \`a.yaml:5\` \`Pod/web\`

    ### What behaves differently

    - **demo**: a rule is dropped
      - \`a.yaml:1\` \`Pod/web\`
    - **demo** (unsafe fix): pods restart
      - \`a.yaml:1\` \`Pod/web\`

    ### What is left for a person

    - **demo** (error, fixed by \`--unsafe\`): it is wrong
      - \`a.yaml:1\` \`Pod/web\`
    "
  `);
});

test("markdown keeps markup, links and mentions as code", () => {
  const message = "<img> [a](b) @team #1 `` www.example.com :tada: *x*\n#";
  expect(print("markdown", [result({ findings: [finding({ message, object: "`<b>" })] })])).toContain(
    ": `<img>` `[a](b)` `@team` `#1` ``` `` ``` `www.example.com` `:tada`: `*x*\\n#`\n  - `a.yaml:1` `` `<b> ``\n",
  );
});

test("markdown fits a pull request, and says what it left out", () => {
  const findings = Array.from({ length: 3000 }, (_, n) => finding({ message: `problem ${n}` }));
  const text = print("markdown", [result({ findings })]);
  expect(text.length).toBeLessThan(65_536);
  expect(Number(/and (\d+) more findings/.exec(text)[1]) + text.match(/problem/g).length).toBe(3000);
  expect(print("markdown", [result({ findings })], { verbosity: "verbose" })).toContain("problem 2999");
});
