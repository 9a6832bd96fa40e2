import { expect, test } from "vitest";
import { project } from "../support/command.ts";
import { OLD_DEPLOYMENT } from "../support/manifests.ts";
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
      fixesOnRequest: 0,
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
  const inSecret = result({ splices, findings: [fixed({ object: "Secret/db" })] });
  expect(print("sarif", [inSecret])).not.toContain("insertedContent");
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
    finding({ message: "a rule is dropped", severity: "warning", consequence: true }),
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

    - **demo** (warning): a rule is dropped
      - \`a.yaml:1\` \`Pod/web\`
    - **demo** (unsafe fix): pods restart
      - \`a.yaml:1\` \`Pod/web\`

    ### What is left for a person

    - **demo** (error, fixed by \`--unsafe\`): it is wrong
      - \`a.yaml:1\` \`Pod/web\`
    "
  `);
});

test("markdown files a real fix's warning under what behaves differently, and a generator under what is left", () => {
  const { run } = project({ "a.yaml": `# @generated\n${OLD_DEPLOYMENT}          colour: red\n` });
  const sections = run(["a.yaml", "--format", "markdown"]).stdout.split("### ");
  const titleOver = (words) => sections.find((section) => section.includes(words)).split("\n")[0];
  expect(titleOver("is not a field")).toBe("What behaves differently");
  expect(titleOver("This file is generated")).toBe("What is left for a person");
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

const named = () => [
  result({
    findings: [finding({ check: "demo/size", severity: "warning", notes: ["It also leaks."] })],
    unchecked: new Map([["no CRD", 2]]),
  }),
];

test.each(["json", "sarif", "github", "markdown", "gitlab", "junit"])("%s gives the check and its notes", (format) => {
  expect(print(format, named())).toMatch(/demo\/size[\s\S]*It also leaks|It also leaks[\s\S]*demo\/size/);
});

test.each([
  ["json", '"checked":1,"unchecked":2,"uncheckedByReason":{"no CRD":2}'],
  ["sarif", '"checked":1,"unchecked":2,"uncheckedByReason":{"no CRD":2}'],
  ...["github", "markdown", "junit"].map((format) => [format, "2 objects were not checked (no CRD: 2)."]),
])("%s counts what was not checked", (format, counts) => {
  expect(print(format, named())).toContain(counts);
});

test("sarif describes each check as a rule", () => {
  const transforms = [{ name: "demo", checks: { size: { description: "Too big.", source: "https://example.com/" } } }];
  const [run] = JSON.parse(print("sarif", named(), { transforms })).runs;
  expect(run.tool.driver.rules.find(({ id }) => id === run.results[0].ruleId)).toMatchObject({
    shortDescription: { text: "Too big." },
    helpUri: "https://example.com/",
  });
});

test("gitlab's fingerprints differ within a file, and survive moved lines", () => {
  const at = (line) =>
    JSON.parse(print("gitlab", [result({ findings: [finding({ line }), finding({ line: line + 1 })] })]));
  const fingerprints = (issues) => issues.map(({ fingerprint }) => fingerprint);
  expect(at(1)[0]).toMatchObject({
    check_name: "demo",
    severity: "major",
    location: { path: "a.yaml", lines: { begin: 1 } },
  });
  expect(new Set(fingerprints(at(1))).size).toBe(2);
  expect(fingerprints(at(7))).toEqual(fingerprints(at(1)));
  expect(JSON.parse(print("gitlab", []))).toEqual([]);
});

test("junit gives each finding a test of its own name, and keeps text as text", () => {
  const findings = [finding({ message: '</a> & "b"\u0000\uFFFF' }), finding({ severity: "note" })];
  expect(print("junit", [result({ findings }), result({ file: "b.yaml" })])).toMatchInlineSnapshot(`
    "<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="manifix">
      <testsuite name="a.yaml" tests="2" failures="1" errors="0">
        <testcase classname="a.yaml" file="a.yaml" name="demo Pod/web"><failure type="error" message="&lt;/a&gt; &amp; &quot;b&quot;\\u0000�">a.yaml:1:1: Pod/web: &lt;/a&gt; &amp; &quot;b&quot;\\u0000�</failure></testcase>
        <testcase classname="a.yaml" file="a.yaml" name="demo Pod/web (2)"><system-out>a.yaml:1:1: Pod/web: it is wrong</system-out></testcase>
      </testsuite>
      <testsuite name="b.yaml" tests="1" failures="0" errors="0">
        <testcase classname="b.yaml" file="b.yaml" name="no findings"></testcase>
      </testsuite>
      <testsuite name="manifix" tests="1" failures="0" errors="0">
        <testcase classname="manifix" name="summary"><system-out>Checked 2 objects in 2 files for Kubernetes 1.34.</system-out></testcase>
      </testsuite>
    </testsuites>
    "
  `);
});
