import { expect, test } from "vitest";
import { fix } from "../../src/index.ts";
import { project } from "../support/command.ts";
import { NEW_ROLE, OLD_DEPLOYMENT, OLD_INGRESS, OLD_ROLE } from "../support/manifests.ts";
import { CHART, TERRAFORM, TREES } from "../support/trees.ts";

function migrate(files, ...args) {
  const { run, read } = project(files);
  const { status, stdout } = run([...(args.length > 0 ? args : ["."]), "--write", "--format", "json"]);
  const open = JSON.parse(stdout)
    .findings.filter(({ applied, severity }) => !applied && severity !== "note")
    .filter(({ message }) => !/live .*selector|selector .*live/i.test(message))
    .map(({ message, notes = [], ...finding }) => ({ ...finding, message: [message, ...notes].join(" ") }));
  const changed = Object.fromEntries(
    Object.keys(files).flatMap((name) => (read(name) === files[name] ? [] : [[name, read(name)]])),
  );
  return { status, open, changed, run };
}

test.each(Object.entries({ ...TREES, "a chart": CHART }))("%s migrates, once", (_, files) => {
  const { status, open, changed, run } = migrate(files);
  expect(open.filter(({ message }) => !message.includes("suit its overlays"))).toEqual([]);
  expect([status, run([".", "--check"]).status]).toEqual([0, 0]);
  expect(changed).toMatchSnapshot();
});

test("a base alone is migrated with a warning about its overlays", () => {
  const { open } = migrate(TREES["a JSON patch"], "base");
  expect(open).toMatchObject([{ severity: "warning", message: expect.stringContaining("overlays elsewhere") }]);
  expect(migrate(TREES["a JSON patch"]).open).toEqual([]);
});

test("an overlay alone stays with its base", () => {
  const { status, open, changed } = migrate(TREES["inline patches"], "prod");
  expect([status, changed]).toEqual([1, {}]);
  expect(open).toMatchObject([{ line: 2, message: expect.stringContaining("was not checked") }, { line: 5 }]);
});

test("overlays that need different things of one base hold it back", () => {
  const { status, open, changed } = migrate({
    ...TREES["common labels and a merge patch"],
    "base/object.yaml": OLD_DEPLOYMENT,
    "test/kustomization.yaml": "resources: [../base]\n",
  });
  expect([status, changed]).toEqual([1, {}]);
  expect(open[0]).toMatchObject({
    file: "base/object.yaml",
    severity: "error",
    message: expect.stringMatching(/the build of/i),
  });
});

test("a patch for a remote base stays", () => {
  const { open, changed } = migrate({
    "kustomization.yaml": "resources: [https://git.example/shop]\npatches: [{path: a.yaml}]\n",
    "a.yaml": OLD_INGRESS,
  });
  expect(changed).toEqual({});
  expect(open).toMatchObject([{ file: "a.yaml", fix: null, message: expect.stringContaining("git.example") }]);
});

test("a patch that sets a removed version is an error", () => {
  const patch = "[{op: replace, path: /apiVersion, value: rbac.authorization.k8s.io/v1beta1}]";
  const { open } = migrate({
    "kustomization.yaml": `resources: [a.yaml]\npatches:\n  - target: {kind: Role}\n    patch: '${patch}'\n`,
    "a.yaml": NEW_ROLE,
  });
  expect(open).toMatchObject([{ file: "kustomization.yaml", line: 4, severity: "error" }]);
});

test("a label that changes with each release enters no selector", async () => {
  const input = OLD_DEPLOYMENT.replace("app: web", "app: web\n        chart: {{ .Chart.Version }}");
  expect((await fix(input)).text).toBe(input);
  expect((await fix(input, { unsafe: true })).text).toContain(
    "  selector:\n    matchLabels:\n      app: web\n  progress",
  );
});

test("a chart whose served branch the target takes is left alone", async () => {
  const choice =
    '{{- if .Capabilities.APIVersions.Has "batch/v1/CronJob" }}\napiVersion: batch/v1\n{{- else }}\napiVersion: batch/v1beta1\n{{- end }}\n';
  const text = `${choice}kind: CronJob\nmetadata:\n  name: a\n`;
  expect(await fix(text, { only: ["removed-api"] })).toEqual({ text, findings: [] });
});

test("a removed version beside a computed kind is reported", async () => {
  const { findings } = await fix("apiVersion: apps/v1beta1\nkind: {{ .Values.kind }}\nmetadata:\n  name: a\n");
  expect(findings).toMatchObject([{ line: 1, transform: "removed-api" }]);
});

test("Terraform needs --unsafe, keeps its interpolations, and reports an HCL object", () => {
  expect(migrate({ "main.tf": TERRAFORM }).changed).toEqual({});
  const { open, changed } = migrate({ "main.tf": TERRAFORM }, ".", "--unsafe");
  expect(changed).toMatchSnapshot();
  expect(open).toMatchObject([{ line: 21, fix: null }]);
});

test("Markdown is fixed only when it is asked for", () => {
  const page = (manifest) => `# Roles\n\n\`\`\`yaml\n${manifest}\`\`\`\n\n\`\`\`text\n${OLD_ROLE}\`\`\`\n`;
  expect(migrate({ "a.md": page(OLD_ROLE) }).changed).toEqual({});
  expect(migrate({ "a.md": page(OLD_ROLE) }, "*.md").changed).toEqual({ "a.md": page(NEW_ROLE) });
});

test.each([
  ["in a list", (body) => `1. Apply:\n\n${`\`\`\`yaml\n${body}\`\`\`\n`.replace(/^(?=.)/gm, "   ")}`],
  ["under an MkDocs tab", (body) => `=== "Role"\n\n${`\`\`\`yaml\n${body}\`\`\`\n`.replace(/^(?=.)/gm, "    ")}`],
  ["in an MDX tag", (body) => `\uFEFF<Tab>\n~~~yml title="a"\n${body}~~~\n</Tab>\n`.replaceAll("\n", "\r\n")],
  [
    "after an example of a fence",
    (body) => `\`\`\`\`md\n\`\`\`yaml\n${OLD_ROLE}\`\`\`\n\`\`\`\`\n\n\`\`\`yaml\n${body}\`\`\`\n`,
  ],
])("a Markdown block %s is fixed", async (_, page) => {
  expect((await fix(page(OLD_ROLE), { filename: "a.md" })).text).toBe(page(NEW_ROLE));
});

test("a value that would end its heredoc is refused", async () => {
  const manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  a: |\n    ${var.a}$VALUE\n";
  const { run } = project({ "a.tf": `locals {\n  a = <<EOF\n${manifest}EOF\n}\n` });
  const fill = (value) => run(["a.tf", "--unsafe", "--stdout", "--set", `VALUE=${value}`]);
  expect(fill("one\ntwo").stdout).toContain("}one\n    two\nEOF");
  expect(fill("one\nEOF\ntwo")).toMatchObject({ status: 1, stderr: expect.stringContaining("would end this heredoc") });
});

const EXPANDED = `${OLD_ROLE.replace("reader", "$TEAM")}  labels:\n    by: $(id -un | tr ':' "#")\nrules: $1\n`;

test.each([
  ["kubectl apply -f - <<END\n", "END\n"],
  ["echo '<<NOT' $((1<<2)) # <<NOR\ncat <<-END | \\\n  \"$KUBECTL\" -n a create --filename=-\n", "END\necho done\n"],
  ['out="$(oc apply -f /dev/stdin << END\n', 'END\n)"\n'],
  ["cat <<END |\n", "END\nkubectl replace -f -"],
])("the heredoc of %j is migrated, with what the shell expands left alone", async (before, after) => {
  const { text, findings } = await fix(before + EXPANDED + after, { filename: "a.sh" });
  expect([text, findings.length]).toEqual([before + EXPANDED.replace("v1beta1", "v1") + after, 1]);
});

test.each([
  ["cat > role.yaml <<END\n", OLD_ROLE, "note"],
  ["kubectl apply -f - <<-END\n", OLD_ROLE.replace(/^(?=.)/gm, "\t"), "warning"],
  ["kubectl apply -f - <<END\n", `${OLD_ROLE}rules: \`rules\`\n`, "warning"],
  ["kubectl apply -f - <<END\n", `${OLD_ROLE}$(more_fields)\n`, "warning"],
])("the heredoc of %j with %j is only reported", async (command, body, severity) => {
  const text = `${command}${body}END\n`;
  expect(await fix(text, { filename: "a.sh" })).toMatchObject({ text, findings: [{ line: 2, severity }] });
});
