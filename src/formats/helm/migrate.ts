// Fixes the files of one chart together.
import { fixText } from "../../engine/fix.ts";
import type { Notice } from "../../engine/format.ts";
import { resultOf, withNotices, withUnchecked } from "../../engine/result.ts";
import type { Restriction, Result, Settings } from "../../engine/types.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster } from "../../plugin/index.ts";
import { type Amendment, amended } from "./amend.ts";
import type { Computed } from "./computed.ts";
import { type FixedTemplate, TemplateFixer } from "./fix-template.ts";
import type { Installs } from "./installs.ts";
import { leftOvers } from "./left-overs.ts";
import { unportableTests } from "./portability.ts";
import { type Rendering, render } from "./render.ts";
import { renderedFaults } from "./rendered-faults.ts";
import { mismatches } from "./verify.ts";
import { byHand, type Rewrite, VersionMoves } from "./versions.ts";

/** `files` are the templates and values files to fix. */
export function migrateChart(installs: Installs, files: readonly string[], settings: Settings): Result[] {
  const { cluster } = settings;
  const writable = new Set(files);
  const places = installs.placesIn(installs.main);
  const fixers = new Map<string, TemplateFixer>();
  const values: Result[] = [];
  for (const file of files) {
    const [first, ...others] = places.get(file) ?? [];
    const text = first ? undefined : installs.chart.files.read(file);
    if (first) fixers.set(file, new TemplateFixer([first, ...others], installs, settings));
    else if (text !== undefined) values.push(fixText({ file, text, config: { role: "helm-values" } }, settings));
  }
  const moves = new VersionMoves(installs, writable, cluster);
  const fixed = new Map<string, FixedTemplate>();
  let before: Rendering[] | undefined;

  // Each round can only hold back more fixes, and fixes again the templates that they are in.
  for (;;) {
    for (const [file, fixer] of fixers) if (!fixed.has(file)) fixed.set(file, fixer.fix());
    const computed = [...fixed.values()].flatMap((each) => each.computed);
    const rewrites = new Map(computed.map((object) => [object, moves.rewritesFor(object)]));
    const moving = computed.filter(({ movedTo }) => movedTo);
    for (const object of moving) limit(object.file, "moveLimits", object.objectId, moves.obstacleTo(object, rewrites));
    if (fixed.size < fixers.size) continue;

    const results = [...[...fixed.values()].map(({ result }) => result), ...values].map((result) =>
      withVersions(result, rewrites, settings),
    );
    const changed = new Map(results.filter(({ changes }) => changes.length > 0).map((result) => [result.file, result]));
    const after = installs.withTexts(new Map([...changed].map(([file, { text }]) => [file, text])));
    for (const object of moving.filter((each) => !VersionMoves.hasArrived(each, installs, after)))
      limit(object.file, "moveLimits", object.objectId, byHand("would still compute an old one"));
    if (fixed.size < fixers.size) continue;

    const renderings = render(after.main, cluster, (file) => writable.has(file));
    for (const [index, rendering] of renderings.entries()) {
      const { file } = rendering.template;
      const result = results.find((each) => each.file === file);
      if (!result || !hasOnlySafeFixes(result)) continue;
      before ??= render(installs.main, cluster, (each) => writable.has(each));
      const old = before.length === renderings.length ? before[index] : undefined;
      const found = old
        ? mismatches(old, rendering, result, settings)
        : [{ kind: undefined, reason: "the chart would no longer render" }];
      for (const { kind, reason } of found) limit(file, "kindLimits", kind as string, { to: "unsafe", reason });
    }
    if (fixed.size === fixers.size) return withChartFindings(results, after, renderings, computed, settings);
  }

  function limit(
    file: string,
    which: "moveLimits" | "kindLimits",
    key: string,
    restriction: Restriction | undefined,
  ): void {
    const limits = fixers.get(file)?.[which];
    const earlier = limits?.get(key);
    if (!restriction || earlier?.to === "none" || earlier?.to === restriction.to) return;
    limits?.set(key, restriction);
    fixed.delete(file);
  }
}

/** Substitution and an unsafe fix may change what is rendered. */
function hasOnlySafeFixes({ findings, changes }: Result): boolean {
  const applied = findings.filter(({ applied, objectId }) => applied && objectId);
  return (
    applied.length > 0 && applied.every(({ fix }) => fix === "safe") && !changes.some(({ substituted }) => substituted)
  );
}

/** Adds the changes to the versions that a file holds, and warns of those that the values may still choose. */
function withVersions(result: Result, rewrites: ReadonlyMap<Computed, readonly Rewrite[]>, settings: Settings): Result {
  const { file } = result;
  const splices = new Map<number, Rewrite>();
  const notices: Notice[] = [];
  for (const [object, own] of rewrites) {
    const fresh = own.filter((splice) => splice.file === file && !splices.has(splice.start));
    for (const splice of fresh) splices.set(splice.start, splice);
    if (fresh[0] && object.file !== file) {
      const message = `The ${object.kinds.texts.join(" or ")} in ${object.file} takes its apiVersion from here. Move it to ${object.movedTo}.`;
      notices.push({ topic: "retired-version", offset: fresh[0].start, severity: "note", message, applied: true });
    }
    if (object.file === file) notices.push(...choosable(object, settings.cluster));
  }
  return withNotices(result, notices, settings, [...splices.values()]);
}

function choosable({ lines: [line], versions, kinds, types }: Computed, cluster: Cluster): Notice[] {
  const isGone = (version: string) => kinds.texts.every((kind) => retirement(cluster, version, kind));
  const version = types.length === 0 && kinds.texts.length > 0 && versions.texts.find(isGone);
  if (!line || !version) return [];
  const message = `The chart's values can choose ${version}, which Kubernetes ${cluster.release} does not serve. Migrate that case by hand, or remove it.`;
  return [{ topic: "retired-version", offset: line.start, severity: "warning", message }];
}

/** Adds what only the fixed chart as a whole shows, and counts the objects that nothing could check. */
function withChartFindings(
  results: readonly Result[],
  after: Installs,
  renderings: readonly Rendering[],
  computed: readonly Computed[],
  settings: Settings,
): Result[] {
  const texts = new Map(results.map((result) => [result.file, result]));
  const all = [...after.placesIn(after.main).values()].flat();
  const own = all.filter(({ template }) => texts.has(template.file));
  const isIncluded = (name: string) =>
    all.some(
      ({ template }) =>
        template.text.split(`"${name}"`).length > 1 + template.definitions.filter((each) => each.name === name).length,
    );
  const readsCluster = all.some(({ template }) => template.text.includes(".Capabilities"));
  const amendments: Amendment[] = [
    ...renderings.flatMap((rendering) => renderedFaults(rendering, texts, settings)),
    ...own.flatMap(({ template }) => leftOvers(template, isIncluded)),
    ...(readsCluster ? own : []).flatMap((placed) => unportableTests(placed, settings, (file) => texts.has(file))),
  ];
  return results.map((result) => {
    const { file } = result;
    const rendered = renderings.find(({ template }) => template.file === file)?.text ?? "";
    const unseen = computed.filter((each) => each.file === file && each.types.length === 0);
    const count = /^apiVersion:[^{\n]+$/m.test(rendered)
      ? 0
      : Math.min(new Set(unseen.map(({ objectId }) => objectId)).size, result.checked);
    const counted =
      count > 0 ? withUnchecked(resultOf({ ...result, checked: result.checked - count }), "a template", count) : result;
    return amended(
      counted,
      amendments.filter((each) => each.file === file),
      settings,
    );
  });
}
