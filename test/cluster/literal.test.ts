// A substituted value must come out of the real template engine as the text that it was.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "../support/command.ts";
import { run } from "./support.ts";

const pieces = fc.constantFrom(
  "{",
  "}",
  "{{",
  "}}",
  "{{ .Release.Name }}",
  "{{- /*",
  "$",
  "%",
  "${",
  "%{",
  "${var.x}",
  " ",
  "a",
  '"',
  "'",
  ": ",
);
const values = fc.sample(fc.string({ unit: pieces, minLength: 1, maxLength: 4 }), {
  seed: 1,
  numRuns: Number(process.env.RUNS ?? 60),
});
const settings = values.flatMap((value, index) => ["--set", `V${index}=${value}`]);

/** How each is written, and what it gives. `@` is the variable, and `#` an expression that gives `r`. */
const POSITIONS = [
  ["@", "@"],
  ['"@"', "@"],
  ["'{@{'", "{@{"],
  ["'%@-'", "%@-"],
  ["'#%@{'", "r%@{"],
  ["x-@#", "x-@r"],
  ['"#@-@"', "r@-@"],
  ["|-\n    =@=", "=@="],
];

/** A ConfigMap with each value in each position, and the data that it must render as. */
function configMap(positions: string[][], expression: string, variable: (name: string) => string) {
  const cases = values.flatMap((value, index) =>
    positions.map(([written, result]) => [
      written
        .split("#")
        .join(expression)
        .split("@")
        .join(variable(`V${index}`)),
      result.split("@").join(value),
    ]),
  );
  const entries = cases.map(([written], key) => `  k${key}: ${written}\n`);
  return {
    text: `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: texts\ndata:\n${entries.join("")}`,
    expected: Object.fromEntries(cases.map(([, result], key) => [`k${key}`, result])),
  };
}

function substituted(files: Record<string, string>): string {
  const { path, run } = project(files);
  const { status, stdout, stderr } = run([
    ".",
    "--only",
    "env",
    "--write",
    "--unsafe",
    "--overwrite-templates",
    ...settings,
  ]);
  expect(status, stdout + stderr).toBe(0);
  return path(".");
}

test("in a Helm template", async () => {
  const { text, expected } = configMap(POSITIONS, "{{ .Release.Name }}", (name) => `\${${name}}`);
  const chart = substituted({
    "Chart.yaml": "apiVersion: v2\nname: texts\nversion: 1.0.0\n",
    "templates/texts.yaml": text,
  });
  const { stdout, stderr } = await run("helm4", ["template", "r", chart]);
  expect(parse(stdout)?.data, stderr).toEqual(expected);
});

test("in a Terraform heredoc", async () => {
  // There, `$V` counts as a variable only in a value that also holds an interpolation.
  const positions = POSITIONS.filter(([written]) => written.includes("#"));
  const { text, expected } = configMap(positions, '${"r"}', (name) => `$${name}`);
  const cwd = substituted({ "main.tf": `locals {\n  yaml_body = <<YAML\n${text}YAML\n}\n` });
  const { stdout, stderr } = await run("tofu", ["console"], {
    cwd,
    input: "base64encode(local.yaml_body)",
    env: { CHECKPOINT_DISABLE: "1" },
  });
  expect(stdout, stderr).not.toBe("");
  expect(parse(Buffer.from(JSON.parse(stdout), "base64").toString()).data).toEqual(expected);
});
