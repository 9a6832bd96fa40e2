// Each label copies the maps that it goes into, so a long chain of overlays that each add one would take quadratic
// time. Such labels are added in one step.
import type { Value } from "../../../plugin/index.ts";
import { mapAt } from "../../../yaml/values.ts";
import type { Setter } from "../model.ts";

/** Up to this many are left apart, so that a finding can name the kustomization that set a label. */
const FEW = 32;

/** Fewer setters with the same effect. All must use the default field specs, so that no other setter writes a label. */
export function fused(setters: readonly Setter[]): readonly Setter[] {
  if (setters.length <= FEW) return setters;
  const result: Setter[] = [];
  const groups = new Map<string, { last: Setter; pairs: Map<string, Value> }>();
  const flush = () => {
    for (const { last, pairs } of groups.values())
      result.push({ ...last, setting: { ...last.setting, value: Object.fromEntries(pairs) } });
    groups.clear();
  };
  for (const setter of setters) {
    if (setter.sets !== "labels" && setter.sets !== "annotations") {
      result.push(setter);
      continue;
    }
    const fields = setter.sections.join();
    const own = Object.entries(mapAt(setter.setting.value));
    // Where one key goes to different sets of fields, the order matters.
    if ([...groups].some(([other, { pairs }]) => other !== fields && own.some(([key]) => pairs.has(key)))) flush();
    const pairs = groups.get(fields)?.pairs ?? new Map<string, Value>();
    for (const [key, value] of own) pairs.set(key, value);
    groups.set(fields, { last: setter, pairs });
  }
  flush();
  return result;
}
