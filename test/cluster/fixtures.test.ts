import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { SERVER_PACKAGES } from "../../scripts/cluster/programs.ts";
import { fix } from "../../src/index.ts";
import { createCluster } from "../../src/kube/cluster.ts";
import { findFixtures, readFixture } from "../../src/testing/fixture.ts";
import { packs } from "../../transforms/packs.ts";
import { objectsIn, refusal, storedForms } from "./objects.ts";

const root = join(import.meta.dirname, "../../fixtures");
/** Charts and overlays have to be built first, which their own tests do. */
const BUILT = /(^|\/)(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/;

const TEMPLATE = /\{\{|\{%|name: "?[\w-]*\$/;

const catalogue = createCluster();

/** An input that is YAML only once it is fixed holds nothing that a server could have stored. */
function inputsOf(files) {
  try {
    return files.flatMap(({ input }) => objectsIn(input));
  } catch {
    return [];
  }
}

/** A stock server has no custom resources, and does not read a tool's configuration. */
const isForServer = (object) => catalogue.apis(object.kind).length > 0;

/** Whether a server can judge a fixture. `cluster` in its options overrules this. */
function isJudged({ files, findings, options: { cluster, target } }): boolean {
  if (cluster?.skip || (target && !SERVER_PACKAGES[target]) || files.some(({ name }) => BUILT.test(name))) return false;
  if (cluster === "accepted") return true;
  const isUnfinished = /\berror \S+ \[(no fix|\w+, not applied)\]/.test(findings);
  return !isUnfinished && !files.some(({ output }) => TEMPLATE.test(output));
}

const fixture = (name: string) => readFixture(join(root, name));

for (const name of readdirSync(root).filter((name) => !packs.some((pack) => pack.name === name))) {
  for (const each of findFixtures(join(root, name)).map(readFixture).filter(isJudged)) {
    const { folder, files, findings, options } = each;
    const unchanged = new Set(inputsOf(files).map((object) => JSON.stringify(object)));
    const outputs = files
      .flatMap(({ input, output }) => (output === input ? [] : objectsIn(output)))
      .filter((object) => isForServer(object) && !unchanged.has(JSON.stringify(object)));
    if (outputs.length === 0) continue;
    const title = `${name}/${basename(folder)}`;
    test(`${title} is accepted`, async () => {
      for (const object of outputs) expect(await refusal(object, options.target)).toBeUndefined();
    });

    // An option such as `defaults: new` asks for another result than the live object has.
    const isSafe = findings.includes("[safe, applied]") && !findings.includes("[unsafe, applied]") && !options.options;
    if (!isSafe || options.variables) continue;
    const keepsMeaning = name === "removed-api" && options.cluster !== "accepted";
    test(`${title} gives the same object when applied over the old one${keepsMeaning ? ", and means what it meant" : ""}`, async () => {
      const inputs = inputsOf(files);
      for (const after of outputs) {
        const index = inputs.findIndex(
          ({ kind, metadata }) => kind === after.kind && metadata?.name === after.metadata?.name,
        );
        const [before] = index < 0 ? [] : inputs.splice(index, 1);

        const forms = before && (await storedForms(before, after));
        if (keepsMeaning) expect(forms?.fresh.meaning).toEqual(forms?.old.meaning ?? "a server that stores the input");
        // What no server stores has no live object.
        if (forms) expect(forms.upgraded).toEqual(forms.fresh);
      }
    });
  }
}

test("changing only the version is found out", async () => {
  const [before] = objectsIn(fixture("removed-api/workloads").input);
  const { rollbackTo, ...spec } = { ...before.spec, selector: { matchLabels: { app: "web" } } };
  expect(await refusal({ ...before, apiVersion: "apps/v1" })).toBeDefined();
  const { old, fresh } = await storedForms(before, { ...before, apiVersion: "apps/v1", spec });
  expect(fresh.meaning).not.toEqual(old.meaning);
});

test("a webhook that keeps the name of its twin is found out", async () => {
  const { input, output } = fixture("removed-api/webhook-twins");
  const [[before], [after]] = [objectsIn(input), objectsIn(output)];
  after.webhooks[0].name = before.webhooks[0].name;
  const { upgraded, fresh } = await storedForms(before, after);
  expect(upgraded).not.toEqual(fresh);
});

test("a definition that leaves preserveUnknownFields alone is found out", async () => {
  const { input, output } = fixture("removed-api/crd-without-schema");
  const [[before], [after]] = [objectsIn(input), objectsIn(output)];
  delete after.spec.preserveUnknownFields;
  const { upgraded, fresh } = await storedForms(before, after);
  expect(upgraded).not.toEqual(fresh);
});

test("only the live selector fits a workload whose pods gained a label", async () => {
  const [edited] = objectsIn(fixture("removed-api/several-labels").input);
  const created = structuredClone(edited);
  delete created.spec.template.metadata.labels.tier;
  const migrated = async (object, options?) => JSON.parse((await fix(JSON.stringify(object), options)).text);
  await expect(storedForms(created, await migrated(edited))).rejects.toThrow("field is immutable");

  const { name, labels, ...stored } = (await storedForms(created, await migrated(created))).old.stored;
  const live = JSON.stringify({ ...stored, metadata: { name, labels } });
  const { upgraded, fresh } = await storedForms(created, await migrated(edited, { live }));
  expect(upgraded).toEqual(fresh);
});
