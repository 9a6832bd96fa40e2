import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixText } from "../../src/engine/fix.ts";
import { fix } from "../../src/index.ts";
import { patchOf } from "../../src/report/diff/patch.ts";
import { chooseSettings } from "../../src/run/settings.ts";
import { damaged, document, isCollection, pathsIn, runs, value } from "./documents.ts";
import { parsedLayout } from "./layouts.ts";

const at = (root, path) => path.reduce((outer, step) => outer[step], root);
const put = (outer, step, child) =>
  Object.defineProperty(outer, step, { value: child, enumerable: true, configurable: true, writable: true });
const take = (outer, step) => (Array.isArray(outer) ? outer.splice(step, 1) : delete outer[step]);

/** Each does its edit to a plain value, and returns the same edit for a resource. */
const OPERATIONS = {
  set(root, path, _, fresh) {
    put(at(root, path.slice(0, -1)), path.at(-1), fresh);
    return (resource) => resource.at(...path).set(fresh);
  },
  add(root, _, map, fresh) {
    at(root, map).added = { inner: fresh };
    return (resource) => resource.at(...map, "added", "inner").set(fresh);
  },
  remove(root, path) {
    take(at(root, path.slice(0, -1)), path.at(-1));
    return (resource) => resource.at(...path).remove();
  },
  rename(root, path) {
    fc.pre(typeof path.at(-1) === "string");
    at(root, path.slice(0, -1)).renamed = at(root, path);
    take(at(root, path.slice(0, -1)), path.at(-1));
    return (resource) => resource.at(...path).rename("renamed");
  },
  append(root, path, _, fresh) {
    fc.pre(Array.isArray(at(root, path)));
    at(root, path).push(fresh);
    return (resource) => resource.at(...path).append(fresh);
  },
  copy(root, path, map) {
    at(root, map).copied = structuredClone(at(root, path));
    return (resource) => resource.at(...path).copyTo(resource.at(...map, "copied"));
  },
  move(root, path, map) {
    fc.pre(!path.every((step, index) => step === map[index]));
    at(root, map).moved = { inner: at(root, path) };
    take(at(root, path.slice(0, -1)), path.at(-1));
    return (resource) => resource.at(...path).moveTo(resource.at(...map, "moved", "inner"));
  },
};

test("an edit gives the expected values, keeps comments and other bytes, and its diff applies", () => {
  const edit = fc.tuple(fc.constantFrom(...Object.keys(OPERATIONS)), fc.nat(), fc.nat(), value);
  fc.assert(
    fc.property(document, edit, ({ text: body, value: before, eol }, [operation, where, whither, fresh]) => {
      const text = `apiVersion: test/v1  # first${eol}${body}`;
      const expected = JSON.parse(JSON.stringify(before));
      const paths = pathsIn(expected).slice(1, -1);
      fc.pre(paths.length > 0);
      const maps = [
        [],
        ...paths.filter((path) => isCollection(at(expected, path)) && !Array.isArray(at(expected, path))),
      ];
      const path = paths[where % paths.length];
      const editOf = OPERATIONS[operation](expected, path, maps[whither % maps.length], fresh);
      const transform = {
        name: "edit",
        description: "Makes the edit once.",
        resource(resource, { report }) {
          if (resource.apiVersion === "test/v1")
            report(resource, "edit", { safe: [editOf(resource), resource.at("apiVersion").set("test/v2")] });
        },
      };
      const settings = chooseSettings({ plugins: [transform], only: ["edit"] });
      const result = fixText({ text, file: "a.yaml" }, settings);

      expect(result.findings).toMatchObject([{ applied: true }]);
      expect(parsedLayout(result.text).root.value).toEqual({ apiVersion: "test/v2", ...expected });
      for (const comment of text.match(/# note \d+\./g) ?? []) expect(result.text).toContain(comment);
      expect(result.text.replaceAll(eol, "")).not.toMatch(/[\r\n]/);
      const { entries } = parsedLayout(text).root;
      const touched = [path[0], maps[whither % maps.length][0], "apiVersion"];
      for (const { key, start, value } of entries) {
        const last = (node) => (node.flow || node.entries.length === 0 ? node.end : last(node.entries.at(-1).value));
        if (!touched.includes(key)) expect(result.text).toContain(text.slice(start, last(value)));
      }
      expect(applyPatch(text, [...patchOf(result, "a.yaml")].join(""), { autoConvertLineEndings: false })).toBe(
        result.text,
      );
      expect(fixText({ text: result.text, file: "a.yaml" }, settings).changes).toEqual([]);
    }),
    runs(1500),
  );
});

test("a damaged template is migrated or reported, and never crashes", async () => {
  const debris = [
    "{{",
    "}}",
    "{{ .x }}",
    "\n{{- if .Values.a }}\n",
    "\n{{ else }}\n",
    "\n{{- end }}\n",
    "\n{{ toYaml .Values.b | indent 2 }}\n",
    "{% if a %}",
    "$",
    "${",
    "${A:-",
    "}",
    "$A",
    '"',
    "\n",
    "&x ",
    "*x",
    "<<: ",
  ];
  const head =
    "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: a}\nspec:\n  template:\n    metadata:\n      labels:\n";
  await fc.assert(
    fc.asyncProperty(
      damaged(debris),
      fc.option(fc.constant({ A: "a: b" }), { nil: undefined }),
      async (body, variables) => {
        const text = head + body.replace(/^(?=[^{\n])/gm, " ".repeat(8));
        const result = await fix(text, { unsafe: true, variables });
        const isReported = result.findings.some(({ applied, severity }) => !applied && severity !== "note");
        expect(isReported || result.text.startsWith("apiVersion: apps/v1")).toBe(true);
      },
    ),
    runs(1000),
  );
});
