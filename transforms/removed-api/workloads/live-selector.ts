import type { Field } from "../../../src/plugin/index.ts";
import { inWords } from "../../shared/words.ts";
import type { ApiMigration } from "../api-migration.ts";
import { above, isHidden, sameValue } from "../fields.ts";
import { pinLabel, warnOfVersion } from "./selector.ts";
import { carriesVersion, changesWithRelease } from "./version-labels.ts";

const STEP = "add the selector that the live object has";
const RECREATE = "A selector cannot change, so the live object would have to be deleted and created again.";

/** Writes the selector that the cluster has, which can never change. False when the live object does not decide it. */
export function followLiveSelector(migration: ApiMigration): boolean {
  const { resource, context } = migration;
  const live = resource.live?.at("spec", "selector");
  if (!live?.isMap) return false;
  const spec = resource.at("spec");
  const selector = spec.at("selector");
  const built = migration.built(selector);
  if (built.state !== "absent") {
    if (!migration.repairing && differs(built.at("matchLabels"), live.at("matchLabels"))) {
      migration.risk(`spec.selector differs from that of the live object. ${RECREATE}`);
    }
    return false;
  }

  const labels = spec.at("template", "metadata", "labels");
  const selected = live.at("matchLabels").entries();
  const podLabel = ({ key }: Field) => migration.built(labels).at(String(key));
  const lacking = selected.filter((each) => podLabel(each).state !== "unknown" && podLabel(each).text !== each.text);
  if (lacking.length > 0) {
    const names = inWords(lacking.map(({ key, text }) => `${key}=${text}`));
    migration.block(
      `The live object selects ${names}, which the pod labels lack. Add that to them, or delete the live object.`,
      selector,
    );
    return true;
  }

  const placement = above(spec, "template");
  for (const each of selected) {
    const label = labels.at(String(each.key));
    const place = selector.at("matchLabels", String(each.key));
    const isComputed = label.exists && !label.conditional && changesWithRelease(label, context);
    if (isComputed) pinLabel(migration, label, each.text ?? "");
    // A copy keeps a template's expression, so that the chart still installs under another name.
    const isCopied = label.exists && !label.conditional && sameValue(label.value, podLabel(each).value);
    migration.change(
      selector,
      STEP,
      isCopied ? label.copyTo(place, placement) : place.set(each.value ?? "", placement),
    );
    if (!isCopied && (podLabel(each).state === "unknown" || label.conditional)) {
      migration.risk(
        `The template may not always give the pods the label ${each.key}=${each.text}, which the selector now requires.`,
      );
    } else if (!isComputed && carriesVersion(label)) {
      warnOfVersion(migration, label);
    }
  }
  const expressions = live.at("matchExpressions");
  if (expressions.items().length > 0) {
    migration.change(selector, STEP, selector.at("matchExpressions").set(expressions.value ?? [], placement));
  }
  return true;
}

function differs(written: Field, live: Field): boolean {
  if (isHidden(written) || written.entries().some(({ conditional }) => conditional)) return false;
  const isOther = (label: Field) => label.state === "known" && label.text !== live.at(String(label.key)).text;
  return written.entries().length !== live.entries().length || written.entries().some(isOther);
}
