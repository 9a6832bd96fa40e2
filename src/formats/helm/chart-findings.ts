// Adds what only the fixed chart as a whole shows, and counts the objects that nothing could check.
import { resultOf, withUnchecked } from "../../engine/result.ts";
import type { Result, Settings } from "../../engine/types.ts";
import { amended } from "./amend.ts";
import type { Computed } from "./computed.ts";
import type { Installs } from "./installs.ts";
import { leftOvers } from "./left-overs.ts";
import { unportableTests } from "./portability.ts";
import type { Rendering } from "./render.ts";
import { renderedFaults, silencedFaults } from "./rendered-faults.ts";

export function withChartFindings(
  results: readonly Result[],
  fixed: Installs,
  renderings: readonly Rendering[],
  computed: readonly Computed[],
  settings: Settings,
): Result[] {
  const texts = new Map(results.map((result) => [result.file, result]));
  const all = [...fixed.placesIn(fixed.main).values()].flat();
  const own = all.filter(({ template }) => texts.has(template.file));
  /** Whether a template names a helper, other than to define it. */
  const isIncluded = (name: string) =>
    all.some(({ template }) =>
      template.text
        .split(`"${name}"`)
        .slice(0, -1)
        .some((head) => !/define\s*$/.test(head.slice(-20))),
    );
  // The value of a variable may be a secret, which must stay out of messages.
  const holdsSecrets = results.some(({ changes }) => changes.some(({ substituted }) => substituted));
  const amendments = [
    ...(holdsSecrets ? [] : renderings).flatMap((rendering) => renderedFaults(rendering, texts, settings)),
    ...renderings.flatMap((rendering) => silencedFaults(rendering, settings)),
    ...own.flatMap(({ template }) => leftOvers(template, isIncluded)),
    ...(fixed.readsCluster ? own : []).flatMap((placed) =>
      unportableTests(placed, settings, (file) => texts.has(file)),
    ),
  ];
  return results.map((result) => {
    const isOwn = ({ file }: { file: string }) => file === result.file;
    const rendering = renderings.find(({ template }) => isOwn(template));
    return amended(counted(result, computed.filter(isOwn), rendering), amendments.filter(isOwn), settings);
  });
}

/** An object whose type the template does not settle is checked only as far as it is rendered. */
function counted(result: Result, computed: readonly Computed[], rendering: Rendering | undefined): Result {
  const types = rendering?.text.match(/^apiVersion:[^{\n]+$/gm)?.length ?? 0;
  if (result.objects === 0 && result.unchecked.size === 0 && rendering) {
    // Helpers write all of it.
    if (types > 0) return resultOf({ ...result, objects: types, checked: types });
    return rendering.hasHoles ? withUnchecked(result, "a template") : result;
  }
  const unsettled = new Set(computed.filter((each) => each.types.length === 0).map(({ objectId }) => objectId));
  const count = types > 0 ? 0 : Math.min(unsettled.size, result.checked);
  return count > 0
    ? withUnchecked(resultOf({ ...result, checked: result.checked - count }), "a template", count)
    : result;
}
