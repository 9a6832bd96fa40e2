import { expect, test } from "vitest";
import { stringify } from "yaml";
import { buildTree } from "../../src/formats/kustomize/build/index.ts";
import { stepsOf } from "../../src/formats/kustomize/build/objects.ts";
import { kustomize } from "../../src/formats/kustomize/index.ts";
import { readKustomizations } from "../../src/formats/kustomize/read/tree.ts";
import { settingsFor } from "../../src/run/fix-options.ts";
import { generateTree } from "./generate.ts";

const workload = (apiVersion, containers) => ({
  apiVersion,
  kind: "Deployment",
  metadata: { name: "cart" },
  spec: {
    selector: { matchLabels: { app: "cart" } },
    template: { metadata: { labels: { app: "cart" } }, spec: { containers } },
  },
});

function built(objects, kustomization) {
  const files = {
    "objects.yaml": objects.map((object) => stringify(object)).join("---\n"),
    "kustomization.yaml": stringify({ resources: ["objects.yaml"], ...kustomization }),
  };
  return buildTree(readKustomizations(["."], (file) => files[file]))[0].objects;
}

async function fixTree(files, options = {}, links = {}) {
  const workspace = {
    files: Object.keys(files),
    read: (file) => files[file],
    realPath: (path) => links[path] ?? path,
    shared: (_, make) => make(),
    list: () => [],
    above: () => [],
  };
  return (await kustomize.groups(workspace)).flatMap((group) => group.fix(settingsFor(options)));
}

const textsOf = (results) => Object.fromEntries(results.map(({ file, text }) => [file, text]));

const MAIN = { name: "main", image: "cart:1", args: ["-v"] };
const SIDE = { name: "side", image: "side:1" };
const NEWER = { name: "main", image: "cart:2" };

test.each([
  ["merges containers by name", "apps/v1", [NEWER], [{ ...MAIN, ...NEWER }, SIDE]],
  ["replaces them where Kustomize has no schema", "apps/v1beta2", [NEWER], [NEWER]],
  ["replaces them when asked", "apps/v1", [NEWER, { $patch: "replace" }], [NEWER]],
  ["deletes one when asked", "apps/v1", [{ name: "side", $patch: "delete" }], [MAIN]],
  ["removes a null field", "apps/v1", [{ name: "main", args: null }], [{ name: "main", image: "cart:1" }, SIDE]],
])("a strategic-merge patch %s", (_, apiVersion, patch, expected) => {
  const [{ value }] = built([workload(apiVersion, [MAIN, SIDE])], {
    patches: [{ patch: stringify(workload(apiVersion, patch)) }],
  });
  expect(value).toEqual(workload(apiVersion, expected));
});

test("a Secret's data is not copied by a replacement", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "key" }, stringData: { word: "hunter2" } };
  const targets = [{ select: { kind: "Deployment" }, fieldPaths: ["spec.template.metadata.labels.app"] }];
  const [, target] = built([secret, workload("apps/v1", [MAIN])], {
    replacements: [{ source: { kind: "Secret", fieldPath: "stringData.word" }, targets }],
  });
  expect(JSON.stringify(target.value)).not.toContain("hunter2");
  expect(target.unmodelled).toContain("replacement");
});

const OLD_BASE = {
  "kustomization.yaml": "resources: [cart.yaml]\n",
  "cart.yaml": stringify(workload("apps/v1beta2", [MAIN])),
};

const saidIn = (results) => JSON.stringify(results.flatMap(({ findings }) => findings));

test.each(["components", "transformers", "validators", "configurations", "crds", "patchesStrategicMerge"])(
  "a token in a URL under %s stays out of the findings",
  async (key) => {
    const kustomization = `resources: [cart.yaml]\n${key}: ["https://me:hunter2@example.com/a.yaml"]\n`;
    const files = { ...OLD_BASE, "kustomization.yaml": kustomization };
    if (key === "crds") files["cart.yaml"] = stringify({ ...workload("example.com/v1", []), kind: "Cart" });
    const [{ unmodelled }] = buildTree(readKustomizations(["."], (file) => files[file]))[0].objects;
    expect(unmodelled).toContain("https://example.com/a.yaml");
    expect(saidIn(await fixTree(files))).not.toContain("hunter2");
  },
);

test.each([".git/HEAD", ".git"])(
  "a base at the root of a checkout with a file %s has no overlays elsewhere",
  async (name) => {
    expect(saidIn(await fixTree(OLD_BASE))).toContain("overlays elsewhere");
    expect(saidIn(await fixTree({ ...OLD_BASE, [name]: "" }))).not.toContain("overlays elsewhere");
  },
);

test("a long chain of overlays is judged at its ends, and overflows no stack", async () => {
  const visitsOf = async (length) => {
    const files = {
      "0/kustomization.yaml": "resources: [cart.yaml]\n",
      "0/cart.yaml": stringify(workload("apps/v1beta2", [MAIN])),
    };
    for (let level = 1; level < length; level++)
      files[`${level}/kustomization.yaml`] = `resources: [../${level - 1}]\ncommonAnnotations: {level: l${level}}\n`;
    let visits = 0;
    const counter = { name: "counter", description: "Counts.", resource: () => void visits++ };
    expect(textsOf(await fixTree(files, { plugins: [counter] }))["0/cart.yaml"]).toContain("apiVersion: apps/v1\n");
    return visits;
  };
  expect(await visitsOf(4000)).toBe(await visitsOf(3));
});

test("a variable is substituted in a kustomization whose target also moves", async () => {
  const results = await fixTree(
    {
      "kustomization.yaml": `kind: Kustomization\napiVersion: kustomize.config.k8s.io/v1beta1\nresources: [cart.yaml]\npatches:\n  - target: {version: v1beta2}\n    path: more.yaml\nnamespace: \${SPACE}\n`,
      "cart.yaml": stringify(workload("apps/v1beta2", [MAIN])),
      "more.yaml": "- {op: add, path: /spec/replicas, value: 2}\n",
    },
    { variables: { SPACE: "shop" } },
  );
  expect(textsOf(results)["kustomization.yaml"]).toMatch(/\{version: v1\}[\s\S]*namespace: shop\n/);
});

test.each([3, 6, 9, 12, 15, 18])("CRLF and a BOM change nothing about the fix of tree %i", async (seed) => {
  const { files } = generateTree(seed);
  const dressed = (texts) =>
    Object.fromEntries(
      Object.entries(texts).map(([file, text]) => [
        file,
        file.endsWith(".yaml") ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text,
      ]),
    );
  const options = { with: ["kustomization"] };
  const plain = textsOf(await fixTree(files, options));
  expect(plain).not.toEqual(files);
  expect(textsOf(await fixTree(dressed(files), options))).toEqual(dressed(plain));
});

test("the labels of a long chain are added in few steps, and the last value of each wins", () => {
  const files = {
    "0/kustomization.yaml": "resources: [cart.yaml]\n",
    "0/cart.yaml": stringify(workload("apps/v1", [MAIN])),
  };
  for (let level = 1; level <= 100; level++) {
    const labels =
      level === 50
        ? "labels: [{pairs: {stage: half}}]"
        : `commonLabels: {l${level}: a${level < 50 ? `, stage: s${level}` : ""}}`;
    files[`${level}/kustomization.yaml`] = `resources: [../${level - 1}]\n${labels}\n`;
  }
  const [object] = buildTree(readKustomizations(["100"], (file) => files[file])).at(-1).objects;
  expect(object.value.metadata.labels).toMatchObject({ l1: "a", l100: "a", stage: "half" });
  expect(object.value.spec.selector.matchLabels).toMatchObject({ l1: "a", l100: "a", stage: "s49" });
  expect(stepsOf(object).length).toBeLessThan(10);
});

test("an overlay follows a base that it reaches through a symbolic link", async () => {
  const files = {
    "base/kustomization.yaml": "resources: [cart.yaml]\n",
    "base/cart.yaml": stringify(workload("apps/v1beta2", [MAIN])),
    "prod/kustomization.yaml": "resources: [link]\npatches:\n  - {path: more.yaml, target: {version: v1beta2}}\n",
    "prod/more.yaml": "- {op: add, path: /spec/replicas, value: 2}\n",
  };
  expect(textsOf(await fixTree(files, {}, { "prod/link": "base" }))["prod/kustomization.yaml"]).toContain(
    "{version: v1}",
  );
});
