import type { Edit, Field } from "../../../src/plugin/index.ts";
import { inWords, sameValue } from "../fields.ts";
import type { Migration } from "../migration.ts";
import { above } from "../old-defaults.ts";
import { carriesVersion, changesWithRelease, includeWithout, releaseLabelsIn } from "./version-labels.ts";

const STEP = "add spec.selector.matchLabels from the pod labels";

/** Writes the selector that the old server implied: all the labels of the pod template. */
export function addSelector(migration: Migration): void {
  const { resource, repairing } = migration;
  const spec = resource.at("spec");
  const selector = spec.at("selector");
  const labels = spec.at("template", "metadata", "labels");
  const built = migration.built(selector);
  if (built.state !== "absent") {
    if (!repairing && (!built.exists || selector.conditional)) {
      migration.doubt("the template may leave out spec.selector, which apps/v1 requires: it must match the pod labels");
      if (selector.conditional) addFallback(migration, selector, labels);
    }
    return;
  }
  // Under apps/v1, a file that only adds labels is a patch whose kustomization we were not shown.
  if (repairing && !resource.containers().some((container) => container.at("image").exists)) return;
  if (!labels.exists && labels.state === "unknown") {
    migration.block(selector, "add spec.selector.matchLabels with the pod labels, which a placeholder supplies");
    return;
  }

  const matchLabels = selector.at("matchLabels");
  const builtLabels = migration.built(labels);
  if (!sameValue(builtLabels.value, labels.value)) {
    migration.doubt("a patch changes the pod labels, so the selector fits only the builds that apply it");
    migration.change(selector, STEP, selector.set({ matchLabels: builtLabels.value ?? {} }, above(spec, "template")));
    return;
  }

  const { edits, leftOut } = chooseLabels(migration, labels, matchLabels);
  if (leftOut.length === 0) {
    migration.change(selector, STEP, labels.copyTo(matchLabels, above(spec, "template")));
  } else if (edits.length === 0) {
    migration.block(
      selector,
      `add a pod label that never changes and select it in spec.selector.matchLabels, since ${inWords(leftOut)} may change`,
    );
  } else {
    migration.change(selector, `${STEP} without ${inWords(leftOut)}`, ...edits);
    if (repairing) return;
    const consequence =
      "a selector cannot change, so a live object with those labels in it must be deleted and created again";
    if (migration.context.options.selector === "stable") {
      migration.warn(labels, `the selector leaves out ${inWords(leftOut)}: ${consequence}`);
    } else {
      migration.doubt(consequence);
    }
  }
}

/** For the renderings that leave a conditional selector out. */
function addFallback(migration: Migration, selector: Field, labels: Field): void {
  const stable = labels
    .entries()
    .filter((label) => !label.conditional && !changesWithRelease(label, migration.context));
  if (stable.length === 0) return;
  const matchLabels = Object.fromEntries(stable.map(({ path, value }) => [path.at(-1), value]));
  migration.change(selector, `${STEP} where the template has none`, selector.setDefault({ matchLabels }));
}

/** The edits that copy each label which belongs in a selector, and the names of the others. */
function chooseLabels(migration: Migration, labels: Field, matchLabels: Field): { edits: Edit[]; leftOut: string[] } {
  const { context, resource } = migration;
  const placement = above(resource.at("spec"), "template");
  const edits: Edit[] = [];
  const leftOut: string[] = [];

  for (const label of labels.entries()) {
    const key = String(label.key);
    const versioned = carriesVersion(label);
    if (
      label.conditional ||
      changesWithRelease(label, context) ||
      (versioned && context.options.selector === "stable")
    ) {
      leftOut.push(key);
      continue;
    }
    edits.push(label.copyTo(matchLabels.at(key), placement));
    if (versioned) {
      migration.warn(
        label,
        `the label ${key} carries a version and a selector cannot change, so its next change of value will be rejected: for a fresh install use --selector stable`,
      );
    }
  }

  for (const fragment of labels.isMap ? labels.fragments() : [labels]) {
    const changing = releaseLabelsIn(fragment);
    const filtered = changing.length > 0 ? includeWithout(fragment, changing) : undefined;
    if (fragment.conditional || (changing.length > 0 && !filtered)) {
      leftOut.push(`those from ${fragment.expression ?? "a placeholder"}`);
    } else if (filtered) {
      leftOut.push(...changing);
      edits.push(matchLabels.at(context.placeholder(filtered)).set(null, placement));
    } else {
      edits.push(fragment.copyTo(matchLabels, placement));
    }
  }
  return { edits, leftOut };
}
