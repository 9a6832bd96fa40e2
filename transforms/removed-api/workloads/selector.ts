import type { Edit, Field } from "../../../src/plugin/index.ts";
import { inWords } from "../../shared/words.ts";
import type { ApiMigration } from "../api-migration.ts";
import { above, isHidden, sameValue } from "../fields.ts";
import { carriesVersion, changesWithRelease, includeWithout, isOpenEnded, releaseLabelsIn } from "./version-labels.ts";

const STEP = "add a selector that matches the pod labels";
const MAY_BE_SMALLER =
  "If pod labels were added after a workload was created, its live selector is smaller than the new one and the apply fails. Check with kubectl get KIND NAME -o jsonpath='{.spec.selector}', or use --live.";

/** Writes the selector that the old server implied: all the labels of the pod template. */
export function addSelector(migration: ApiMigration): void {
  const { resource, repairing } = migration;
  const spec = resource.at("spec");
  const selector = spec.at("selector");
  const labels = spec.at("template", "metadata", "labels");
  const built = migration.built(selector);
  if (built.state !== "absent") {
    if (!repairing && (!built.exists || selector.conditional)) {
      migration.risk(
        "The template may leave out spec.selector, which apps/v1 requires. Check that it is always there and matches the pod labels.",
      );
      if (selector.conditional) addFallback(migration, selector, labels);
    }
    return;
  }
  // Under apps/v1, a file that only adds labels is a patch whose kustomization we were not shown.
  if (repairing && !resource.containers().some((container) => container.at("image").exists)) return;
  if (!labels.exists && labels.state === "unknown") {
    migration.block(
      "A placeholder supplies the pod labels. Add spec.selector.matchLabels with those labels.",
      selector,
    );
    return;
  }

  const matchLabels = selector.at("matchLabels");
  const builtLabels = migration.built(labels);
  if (!repairing && (builtLabels.entries().length > 1 || isHidden(builtLabels))) {
    migration.warn(labels, MAY_BE_SMALLER, { once: true });
  }
  if (!sameValue(builtLabels.value, labels.value)) {
    if (resource.incomplete)
      migration.risk("A patch changes the pod labels, so the selector fits only the overlays that apply that patch.");
    migration.change(selector, STEP, selector.set({ matchLabels: builtLabels.value ?? {} }, above(spec, "template")));
    return;
  }

  const { edits, leftOut } = chooseLabels(migration, labels, matchLabels);
  if (leftOut.length === 0) {
    migration.change(selector, STEP, labels.copyTo(matchLabels, above(spec, "template")));
  } else if (edits.length === 0) {
    migration.block(
      `Every pod label may change (${inWords(leftOut)}). Add one that never does, and put it in spec.selector.matchLabels.`,
      selector,
    );
  } else {
    migration.change(selector, `${STEP} except ${inWords(leftOut)}`, ...edits);
    if (repairing) return;
    const consequence =
      "A selector cannot change, so a live object that selects those labels must be deleted and created again.";
    if (migration.context.options.selector === "stable") {
      migration.warn(labels, `The selector leaves out ${inWords(leftOut)}. ${consequence}`);
    } else {
      migration.risk(consequence);
    }
  }
}

/** A live selector holds one value of a label that the chart computes for each release, and only that value still fits. */
export function pinLabel(migration: ApiMigration, label: Field, value: string): void {
  migration.change(
    label,
    `pin the label ${label.key}`,
    label.set(value, { comment: "part of the selector, so it cannot change" }),
  );
  migration.risk(
    `A selector cannot change, so the label ${label.key} keeps the value ${value} in later releases. Check that the live pods have that value. For a fresh install, use --selector stable.`,
  );
}

export function warnOfVersion(migration: ApiMigration, label: Field): void {
  migration.warn(
    label,
    `The label ${label.key} holds a version and is now in the selector, so the cluster will refuse a new value for it. For a fresh install, use --selector stable.`,
  );
}

/** For the renderings that leave a conditional selector out. */
function addFallback(migration: ApiMigration, selector: Field, labels: Field): void {
  const stable = labels
    .entries()
    .filter((label) => !label.conditional && !changesWithRelease(label, migration.context));
  if (stable.length === 0) return;
  const matchLabels = Object.fromEntries(stable.map(({ path, value }) => [path.at(-1), value]));
  migration.change(selector, `${STEP} where the template has none`, selector.setDefault({ matchLabels }));
}

/** The edits that copy each label which belongs in a selector, and the names of the others. */
function chooseLabels(
  migration: ApiMigration,
  labels: Field,
  matchLabels: Field,
): { edits: Edit[]; leftOut: string[] } {
  const { context, resource } = migration;
  const placement = above(resource.at("spec"), "template");
  const edits: Edit[] = [];
  const leftOut: string[] = [];

  for (const label of labels.entries()) {
    const key = String(label.key);
    const versioned = carriesVersion(label);
    const mayPin = !migration.repairing && !label.conditional && context.options.selector !== "stable";
    const today = mayPin && changesWithRelease(label, context) ? label.constant : undefined;
    if (today) {
      pinLabel(migration, label, today);
      edits.push(label.copyTo(matchLabels.at(key), placement));
      continue;
    }
    if (
      label.conditional ||
      changesWithRelease(label, context) ||
      (versioned && context.options.selector === "stable")
    ) {
      leftOut.push(key);
      continue;
    }
    edits.push(label.copyTo(matchLabels.at(key), placement));
    if (versioned) warnOfVersion(migration, label);
  }

  for (const fragment of labels.isMap ? labels.fragments() : [labels]) {
    const changing = releaseLabelsIn(fragment);
    const filtered = changing.length > 0 ? includeWithout(fragment, changing) : undefined;
    const source = fragment.expression?.replace(/\s*\|\s*n?indent\s+\d+$/, "") ?? "a placeholder";
    const isOpen = context.syntax === "helm" && isOpenEnded(fragment);
    if (
      fragment.conditional ||
      (!filtered && (changing.length > 0 || (isOpen && context.options.selector === "stable")))
    ) {
      leftOut.push(`those from ${source}`);
      continue;
    }
    if (isOpen) {
      migration.risk(`The selector takes labels from ${source}, so the cluster will refuse any later change to them.`);
    }
    if (filtered) {
      leftOut.push(...changing);
      edits.push(matchLabels.at(context.placeholder(filtered)).set(null, placement));
    } else {
      edits.push(fragment.copyTo(matchLabels, placement));
    }
  }
  return { edits, leftOut };
}
