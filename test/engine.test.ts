import { describe, expect, test } from "vitest";
import { fix, Migration } from "../src/index.ts";
import { Document } from "../src/yaml/document.ts";
import { edit } from "../src/yaml/edit/index.ts";

const WIDGET = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nspec:\n  size: 1\n";
const plugin = (resource, more = {}) => ({ name: "mine", description: "A test.", resource, ...more });
const run = (text, transform, options = {}) => fix(text, { plugins: [transform], only: ["mine"], ...options });
const forWidgets = (report) => plugin((resource, context) => resource.kind === "Widget" && report(resource, context));

describe("fix() refuses", () => {
  test.each([
    [{ unsafe: "false" }, "unsafe of fix() must be true or false"],
    [{ unsave: true }, "unsafe"],
    [{ only: "env" }, "an array of names"],
    [{ variables: { A: 1 } }, "an object of strings"],
    [{ plugins: [{ name: "a" }] }, "resource function"],
    [{ skip: ["syntax/no-such"] }, 'unknown check "syntax/no-such"'],
  ])("%j", async (options, message) => {
    await expect(fix(WIDGET, options)).rejects.toThrow(message);
  });
});

describe("a check", () => {
  const checks = {
    big: { description: "Big.", strict: true },
    odd: { description: "Odd.", onRequest: true, formerly: "env" },
  };
  const mine = plugin(
    (resource, { report }) => {
      const size = resource.at("spec", "size");
      report(size, "It is big.", { check: "big" });
      if (size.number === 1) report(size, "It is odd.", { check: "odd", safe: [size.set(2)] });
    },
    { checks },
  );
  const found = async (text, options) =>
    (await fix(text, { plugins: [mine], ...options })).findings.map(
      ({ check, severity, applied }) => `${check} ${severity}${applied ? " fixed" : ""}`,
    );

  test.each([
    [{}, ["mine/big warning", "mine/odd warning"]],
    [{ strict: true }, ["mine/big error", "mine/odd warning"]],
    [{ skip: ["mine/big"] }, ["mine/odd warning"]],
    [{ skip: ["env"] }, ["mine/big warning"]],
    [{ only: ["mine/odd"] }, ["mine/odd warning fixed"]],
    [{ only: ["env"] }, ["mine/odd warning"]],
    [{ with: ["mine"] }, ["mine/odd warning fixed", "mine/big warning"]],
  ])("is chosen by %j", async (options, expected) => {
    expect(await found(WIDGET, options)).toEqual(expected);
  });

  test.each([
    ["mine/odd", {}, ["mine/big warning"]],
    ["mine", {}, []],
    ["mine/any-remark", {}, []],
    ["unknown-field", {}, ["mine/big warning", "mine/odd warning", "syntax/unused-ignore note"]],
    ["unknown-field", { skip: ["unknown-field"] }, ["mine/big warning", "mine/odd warning"]],
    ["mnie", {}, ["mine/big warning", "mine/odd warning", "syntax/unused-ignore note"]],
  ])("and an ignore comment for %s, with %j", async (name, options, expected) => {
    expect(await found(WIDGET.replace("size: 1", `size: 1 # manifix-ignore ${name}`), options)).toEqual(expected);
  });

  test("that is not declared is the plugin's fault", async () => {
    const wrong = plugin((resource, { report }) => report(resource, "No.", { check: "nope" }), { checks });
    await expect(run(WIDGET, wrong)).rejects.toThrow("nope is not among its `checks`");
  });
});

describe("a new object", () => {
  const gadget = { apiVersion: "example.com/v1", kind: "Gadget", spec: { parts: [{ size: 1 }] } };
  const adding = (object, options = () => ({})) =>
    forWidgets((resource, { report }) =>
      report(resource, "Add it.", { safe: [resource.addObject(object, options(resource))] }),
    );
  const GADGET = "apiVersion: example.com/v1\nkind: Gadget\nspec:\n  parts:\n    - size: 1\n";

  test.each([
    ["follows its neighbour", `${WIDGET}---\n# next\n`, `${WIDGET}---\n${GADGET}---\n# next\n`],
    ["keeps a missing final newline missing", WIDGET.trimEnd(), `${WIDGET}---\n${GADGET}`.trimEnd()],
    ["takes CRLF", WIDGET.replaceAll("\n", "\r\n"), `${WIDGET}---\n${GADGET}`.replaceAll("\n", "\r\n")],
    ["takes the indentation", WIDGET.replaceAll("  ", "    "), `${WIDGET}---\n${GADGET}`.replaceAll("  ", "    ")],
    [
      "stays inside a template's condition",
      `{{- if .Values.on }}\n${WIDGET}{{- end }}\n`,
      `{{- if .Values.on }}\n${WIDGET}---\n${GADGET}{{- end }}\n`,
    ],
  ])("%s", async (_, before, after) => {
    expect((await run(before, adding(gadget))).text).toBe(after);
  });

  test("takes comments along", async () => {
    const comments = (resource) => ({
      comments: [
        { path: [], text: "Made\nhere" },
        { path: ["spec", "parts", 0, "size"], from: resource.at("spec", "size") },
      ],
    });
    const { text } = await run(WIDGET.replace("  size: 1", "  # small\n  size: 1 # for now"), adding(gadget, comments));
    expect(text.split("---\n")[1]).toBe(
      `# Made\n# here\n${GADGET.replace("    - size: 1", "    # small\n    - size: 1 # for now")}`,
    );
  });

  test("is fixed in its turn", async () => {
    const role = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: a\n";
    const { text } = await run(WIDGET, adding(role), { only: ["mine", "removed-api"] });
    expect(text).toBe(`${WIDGET}---\n${role.replace("v1beta1", "v1")}`);
  });

  test("joins a List", async () => {
    const list = `kind: List\nitems:\n  - ${WIDGET.replace(/\n(?=.)/g, "\n    ")}`;
    expect((await run(list, adding(gadget))).text).toBe(`${list}  - ${GADGET.replace(/\n(?=.)/g, "\n    ")}`);
  });

  test("is left to a person in JSON", async () => {
    const json = '{"apiVersion": "example.com/v1", "kind": "Widget"}';
    expect(await run(json, adding(gadget))).toMatchObject({ text: json, findings: [{ fix: null }] });
  });
});

test.each([
  ["the first", `${WIDGET}---\na: kind\n`, "a: kind\n"],
  ["the last two", `a: kind\n---\n${WIDGET}---\n${WIDGET}`, "a: kind\n"],
  ["the first two", `${WIDGET}---\n${WIDGET}---\na: kind\n`, "a: kind\n"],
  ["one with comments", `# why\n${WIDGET.replace("size: 1", "size: 1 # small")}`, "# why\n# small\n"],
])("removing %s of a file's objects leaves no empty document, and every comment", async (_, before, after) => {
  const removing = forWidgets((resource, { report }) =>
    report(resource, "Remove it.", { safe: [resource.removeObject()] }),
  );
  expect((await run(before, removing)).text).toBe(after);
});

test("a transform reads the objects that it gathers as they were written, and cannot edit them", async () => {
  const seen = [];
  const gathering = plugin(
    (resource, { objects, report }) => {
      seen.push(objects("Widget").map((each) => [each.id === resource.id, each.at("spec", "size").number]));
      expect(() => objects("Widget")[0].at("spec").remove()).toThrow("can be edited");
      expect(() => objects("Gadget")).toThrow("gathers");
      const size = resource.at("spec", "size");
      if (size.number === 1) report(size, "Grow.", { safe: [size.set(2)] });
    },
    { gathers: ["Widget"] },
  );
  await run(`${WIDGET}---\n${WIDGET}`, gathering);
  expect(JSON.stringify(seen.at(-1))).toBe("[[false,1],[true,1]]");
});

test("a plugin sees what the transforms before it have written", async () => {
  const pod =
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  nodeSelector:\n    beta.kubernetes.io/os: linux\n";
  const seen = new Set();
  const { text } = await fix(pod, { unsafe: true, plugins: [plugin((resource) => seen.add(resource.source))] });
  expect([text === pod, [...seen]]).toEqual([false, [text]]);
});

describe("the kit", () => {
  const migrating = (steps) =>
    plugin((resource, context) => {
      if (resource.apiVersion !== "example.com/v1") return;
      const migration = new Migration(resource, context, { cause: "v1 is gone.", to: "example.com/v2" });
      steps(migration, resource.at("spec"));
      migration.report();
    });
  const moving = (options) =>
    migrating((migration, spec) => migration.moveTo(spec.at("size"), spec.at("count"), options));

  test("moves a field, and says so", async () => {
    expect(await run(WIDGET, moving())).toMatchObject({
      text: WIDGET.replace("v1", "v2").replace("size", "count"),
      findings: [{ message: "v1 is gone. Move to example.com/v2 and move spec.size to spec.count." }],
    });
  });

  test("does not overwrite another value unless it is asked to", async () => {
    const both = `${WIDGET}  count: 2\n`;
    expect(await run(both, moving(), { unsafe: true })).toMatchObject({ text: both, findings: [{ fix: null }] });
    expect((await run(both, moving({ overwrite: true }))).text).toContain("count: 1");
  });

  const template = `${WIDGET}  parts:\n    {{- toYaml .Values.parts | nindent 4 }}\n`;
  test.each([
    ["unsafe if it went through a list that a template supplies", (spec) => spec.at("parts").items(), "unsafe"],
    ["safe if it asked about that itself", (spec) => spec.at("parts").opaque || spec.at("parts").items(), "safe"],
    ["safe if it never looked there", (spec) => spec.at("size").number, "safe"],
  ])("a migration is %s", async (_, look, kind) => {
    const { findings } = await run(
      template,
      migrating((_, spec) => look(spec)),
    );
    expect(findings[0].fix).toBe(kind);
  });
});

test("a fix that is unsafe along one branch of a template is unsafe along all", async () => {
  const branches = (first, second) =>
    `${WIDGET}{{- if .Values.a }}\n  mode: ${first}\n{{- else }}\n  mode: ${second}\n{{- end }}\n`;
  const cautious = plugin((resource, { report }) => {
    const size = resource.at("spec", "size");
    if (size.number === 1) report(size, "Grow.", { [resource.at("spec", "mode").string]: [size.set(2)] });
  });
  for (const text of [branches("safe", "unsafe"), branches("unsafe", "safe")]) {
    expect(await run(text, cautious)).toMatchObject({ text, findings: [{ fix: "unsafe" }] });
  }
});

test("an edit is refused when its text does not read back as the value that it should give", () => {
  // The printer copies what it does not edit, so a layout that is at odds with its text stands for any bug of its own.
  const document = new Document("a: 1\nb: 2\n");
  document.value.b = 3;
  expect(() => edit([document], [[{ op: "set", path: ["a"], value: 5 }]])).toThrow("did not read back");
});

test("a plugin runs in place of a built-in transform of its name", async () => {
  const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n";
  const own = plugin((resource, { report }) => report(resource, "Mine."), { name: "invalid-object" });
  expect((await fix(pod)).findings).not.toEqual([]);
  expect((await fix(pod, { plugins: [own] })).findings).toMatchObject([{ message: "Mine." }]);
  await expect(fix(pod, { plugins: [own, { ...own }] })).rejects.toThrow("two transforms are named");
});
