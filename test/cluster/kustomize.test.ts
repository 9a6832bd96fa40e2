// Holds the model of Kustomize to the real program. KUSTOMIZE_TREES and KUSTOMIZE_SEED choose other trees than the sample.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { buildTree } from "../../src/formats/kustomize/build/index.ts";
import { readKustomizations } from "../../src/formats/kustomize/read/tree.ts";
import { fix } from "../../src/index.ts";
import { fixFiles } from "../../src/run/fix-files.ts";
import { settingsFor } from "../../src/run/fix-options.ts";
import { lostComments } from "../../src/testing/comments.ts";
import { readValues } from "../../src/yaml/index.ts";
import { generateTree } from "../kustomize/generate.ts";
import { run } from "./support.ts";

const FIRST = Number(process.env.KUSTOMIZE_SEED ?? 1);
const DRAWN = Array.from({ length: Number(process.env.KUSTOMIZE_TREES ?? 40) }, (_, index) => FIRST + index);
/** In tree 20352, two objects go wrong through one fix, and no other fix may get the blame. */
const SEEDS = [...new Set([...DRAWN, 20352])];

const tally = { trees: 0, builds: 0, modelled: 0, removedVersions: 0, migrated: 0, deprecatedFields: 0, rewritten: 0 };
afterAll(() => console.log(JSON.stringify(tally)));

function onDisk(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "manifix-tree-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries({ ...files, ".git/HEAD": "" })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, { mode: 0o755 });
  }
  return root;
}

async function fixed(files, options) {
  const names = Object.keys(files).filter((name) => /\.(yaml|json)$/.test(name));
  const results = await fixFiles(onDisk(files), names, settingsFor(options));
  return { ...files, ...Object.fromEntries(results.map(({ file, text }) => [file, text])) };
}

const build = (root, folder) =>
  run("kustomize", ["build", "--enable-alpha-plugins", "--enable-exec", folder], { cwd: root });
const objectsIn = (text) => readValues(text).filter(Boolean);
const identity = ({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.namespace}`;
const sorted = (objects) => objects.toSorted((a, b) => identity(a).localeCompare(identity(b)));

/** Without hashes, and without the notes that Kustomize keeps of its own work. */
function comparable(objects) {
  const plain = JSON.parse(
    JSON.stringify(objects).replace(/(?<=(?:settings|key|step)[\w-]*-)[0-9bcdfghkmt]{10}\b/g, "HASH"),
  );
  for (const { metadata } of plain) {
    for (const key of Object.keys(metadata.annotations ?? {}))
      if (/config\.kubernetes\.io/.test(key)) delete metadata.annotations[key];
    if (Object.keys(metadata.annotations ?? {}).length === 0) delete metadata.annotations;
    if (metadata.labels?.["app.kubernetes.io/managed-by"])
      metadata.labels["app.kubernetes.io/managed-by"] = "kustomize";
  }
  return sorted(plain);
}

function expectModelToBuild(files, folder, real) {
  const { objects } = buildTree(readKustomizations([folder], (file) => files[file])).at(-1);
  if (objects.some(({ unmodelled }) => unmodelled)) return;
  tally.modelled++;
  const isRead = ({ kind }) => kind !== "Secret";
  const modelled = objects.flatMap(({ value }) => value ?? []);
  expect(comparable(modelled.filter(isRead)), `the model of ${folder}`).toEqual(
    comparable(objectsIn(real).filter(isRead)),
  );
}

/** The build afterwards is the one before, with some of its objects fixed as they would be in a plain file. */
async function expectSameButFixed(before, after, folder) {
  const [old, fresh] = await Promise.all([fix(before), fix(after)]);
  expect(comparable(objectsIn(fresh.text)), `the build of ${folder}`).toEqual(comparable(objectsIn(old.text)));
  const errors = ({ findings }) => findings.filter(({ severity }) => severity === "error");
  const named = (result) => errors(result).map(({ object, check }) => `${object} ${check}`);
  expect(named(old), `the errors of ${folder}`).toEqual(expect.arrayContaining(named(fresh)));
  const isRemoved = ({ message }) => message.includes("was removed in");
  const unfinished = errors(fresh).filter((finding) => finding.transform === "removed-api" && !isRemoved(finding));
  expect(unfinished.filter(({ message }) => !errors(old).some((other) => other.message === message))).toEqual([]);
  tally.removedVersions += errors(old).filter(isRemoved).length;
  tally.migrated += errors(old).filter(isRemoved).length - errors(fresh).filter(isRemoved).length;
}

test.for(SEEDS)("no safe fix breaks or alters a build of tree %i", async (seed, { skip }) => {
  const { files, bases, leaves } = generateTree(seed);
  const folders = [...leaves, ...bases];
  const buildAll = (tree, some = folders) => {
    const root = onDisk(tree);
    return Promise.all(some.map((folder) => build(root, folder)));
  };
  const before = await buildAll(files);
  // Kustomize itself refuses some draws. In others it has no schema for a beta workload, and leaves a directive in it.
  if (before.some(({ status, stdout }) => status !== 0 || stdout.includes("- $patch:"))) skip();
  tally.trees++;
  tally.builds += folders.length;
  for (const [index, folder] of folders.entries()) expectModelToBuild(files, folder, before[index].stdout);

  const options = seed % 3 === 0 ? { with: ["kustomization"] } : {};
  const migrated = await fixed(files, options);
  for (const [index, { status, stdout, stderr }] of (await buildAll(migrated)).entries()) {
    expect(status, stderr).toBe(0);
    await expectSameButFixed(before[index].stdout, stdout, folders[index]);
  }
  expect(await fixed(migrated, options), "a second run").toEqual(migrated);

  const rewritten = await fixed(files, { only: ["kustomization"] });
  for (const [index, { stdout, stderr }] of (await buildAll(rewritten)).entries())
    expect(stdout, stderr).toBe(before[index].stdout);
  for (const name in files)
    expect([...lostComments(files[name], rewritten[name]), ...lostComments(files[name], migrated[name])]).toEqual([]);
  const deprecated = (tree) =>
    Object.values(tree)
      .join("")
      .match(/^(bases|commonLabels|imageTags|patchesStrategicMerge|patchesJson6902|vars):\n {2}(?!- (group|kind))/gm)
      ?.length ?? 0;
  tally.deprecatedFields += deprecated(files);
  tally.rewritten += deprecated(files) - deprecated(rewritten);
});
