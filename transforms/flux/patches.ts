import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";
import { inlineYaml } from "./inline-yaml.ts";

/** Joins the two old lists of patches with `patches`, in the order in which Kustomize applied the three. */
export function mergePatchLists(migration: PackMigration, owner: Field): void {
  const strategic = owner.at("patchesStrategicMerge");
  const patches = owner.at("patches");
  const json = owner.at("patchesJson6902");
  const old = [strategic, json].filter((list) => migration.has(list));
  const [first] = old;
  if (!first) return;

  const lists = [strategic, patches, json].filter((list) => list.exists);
  const bodies = [...strategic.items(), ...json.items().map((item) => item.at("patch"))];
  const texts = bodies.map(inlineYaml);
  const templated = (list: Field) =>
    isOpaque(list) || list.fragments().length > 0 || (list.conditional && lists.length > 1);
  if (lists.some(templated) || texts.includes(undefined)) {
    migration.block(first, `not all of ${first.key} can be read; move each patch into patches by hand, as a string`);
    return;
  }
  if (owner.path.at(-1) === "spec") checkOrder(migration, first, lists);

  const edits = bodies.map((body, index) => {
    const patch = texts[index] ?? "";
    return body.set(body.key === "patch" ? patch : { patch });
  });
  const home = lists.find((list) => list.items().length > 0) ?? (patches.exists ? patches : first);
  let length = home.items().length;
  for (const list of lists.filter((other) => other !== home)) {
    edits.push(...list.items().map((item) => item.moveTo(home.at(length++))), list.remove());
  }
  if (home !== patches) edits.push(home.rename("patches"));
  const summary = old.length > 1 ? `${strategic.key} and ${json.key} become patches` : `${first.key} becomes patches`;
  migration.change(first, summary, ...edits);
}

/** A Kustomization's patches meet others: those of overlays, and those of the source that it builds. */
function checkOrder(migration: PackMigration, first: Field, lists: readonly Field[]): void {
  const { spec } = migration;
  if ([spec.at("patches"), ...lists].some((list) => migration.overlaid(list))) {
    migration.risk(first, "a patch replaces all of patches, so check the built list");
  }
  for (const item of spec.at("patchesJson6902").items()) {
    if (!spec.at("targetNamespace").exists || !item.at("target", "namespace").exists) continue;
    migration.risk(
      item,
      "patches apply before targetNamespace, so a target must give the namespace that the source has",
    );
  }
  const message =
    "in the source's kustomization.yaml these now apply after its own patches and before its namespace, prefix and labels: compare with `flux diff kustomization` if they touch the same fields";
  migration.warn(first, message, "note");
}
