import type { Field, Migration } from "../../src/plugin/index.ts";
import { inlineYaml } from "./inline-yaml.ts";

/** Joins the two old lists of patches with `patches`, in the order in which Kustomize applied the three. */
export function mergePatchLists(migration: Migration, owner: Field): void {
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
    list.opaque || list.fragments().length > 0 || (list.conditional && lists.length > 1);
  if (lists.some(templated) || texts.includes(undefined)) {
    migration.block(
      `${first.key} was removed, and a template writes part of it. Move each patch into patches, as a string.`,
      first,
    );
    return;
  }
  if (owner.path.at(-1) === "spec") warnOfOrder(migration, first, lists);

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
  migration.change(first, `move ${old.map(({ key }) => key).join(" and ")} into patches`, ...edits);
}

/** A Kustomization's patches meet others: those of overlays, and those of the source that it builds. */
function warnOfOrder(migration: Migration, first: Field, lists: readonly Field[]): void {
  const spec = migration.resource.at("spec");
  if ([spec.at("patches"), ...lists].some((list) => migration.isPatched(list))) {
    migration.risk("A Kustomize patch replaces the whole of spec.patches, so check the list in the build.");
  }
  for (const item of spec.at("patchesJson6902").items()) {
    if (!spec.at("targetNamespace").exists || !item.at("target", "namespace").exists) continue;
    migration.risk(
      "Patches now apply before targetNamespace, so each target must give the namespace that the source has.",
    );
  }
  const message =
    "These patches now apply after the source's own patches, and before its namespace, prefix and labels. If they touch the same fields, compare with `flux diff kustomization`.";
  migration.warn(first, message, { severity: "note" });
}
