// Fixes the files of one chart together.
import { fixText } from "../../engine/fix.ts";
import type { Notice } from "../../engine/format.ts";
import { untouchedResult, withNotices, withUnchecked } from "../../engine/result.ts";
import type { Result, Settings } from "../../engine/types.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster } from "../../plugin/index.ts";
import { withChartFindings } from "./chart-findings.ts";
import type { Computed } from "./computed.ts";
import { TemplateFixer } from "./fix-template.ts";
import type { Installs } from "./installs.ts";
import { render } from "./render.ts";
import { Verifier } from "./verify.ts";
import { byHand, hasArrived, type Rewrite, VersionMoves } from "./versions.ts";

/** `files` are the templates and values files to fix. */
export function migrateChart(installs: Installs, files: readonly string[], settings: Settings): Result[] {
  const { cluster } = settings;
  const writable = new Set(files);
  const fixers = new Map<string, TemplateFixer>();
  /** The results for values files, and for templates that Helm ignores. */
  const rest: Result[] = [];
  for (const file of files) {
    const [first, ...others] = installs.placesIn(installs.main).get(file) ?? [];
    const text = first ? undefined : installs.chart.files.read(file);
    if (first) fixers.set(file, new TemplateFixer([first, ...others], installs, settings));
    else if (text !== undefined && installs.chart.ignored.includes(file))
      rest.push(withUnchecked(untouchedResult(file, text), "in .helmignore"));
    else if (text !== undefined) rest.push(fixText({ file, text, config: { role: "helm-values" } }, settings));
  }
  const all = [...fixers.values()];
  const isOutdated = () => all.some((fixer) => fixer.isOutdated);
  const moves = new VersionMoves(installs, writable, cluster);
  const verifier = new Verifier(installs, writable, settings);

  // Each round can only hold back more fixes, and fixes again the templates that they are in.
  for (;;) {
    const fixed = all.map((fixer) => fixer.result());
    const computed = all.flatMap((fixer) => fixer.computedObjects());
    const rewrites = new Map(computed.map((object) => [object, moves.rewritesFor(object)]));
    const moving = computed.filter(({ movedTo }) => movedTo);
    for (const object of moving) fixers.get(object.file)?.limitMove(object, moves.obstacleTo(object, rewrites));
    if (isOutdated()) continue;

    const results = [...fixed, ...rest].map((result) => withVersions(result, rewrites, fixed, settings));
    const changed = results.filter(({ changes }) => changes.length > 0);
    const after = installs.withTexts(new Map(changed.map(({ file, text }) => [file, text])));
    for (const object of moving.filter((each) => !hasArrived(each, installs, after)))
      fixers.get(object.file)?.limitMove(object, byHand("would still compute an old one"));
    if (isOutdated()) continue;

    const renderings = render(after.main, cluster, (file) => writable.has(file));
    for (const { file, kind, reason } of verifier.mismatches(fixed, after, renderings))
      fixers.get(file)?.makeUnsafe(kind, reason);
    if (!isOutdated()) return withChartFindings(results, after, renderings, computed, settings);
  }
}

/** Adds the changes to the versions that a file holds, and warns of those that the values may still choose. */
function withVersions(
  result: Result,
  rewrites: ReadonlyMap<Computed, readonly Rewrite[]>,
  templates: readonly Result[],
  settings: Settings,
): Result {
  const { file } = result;
  const splices = new Map<number, Rewrite>();
  const notices: Notice[] = [];
  for (const [object, own] of rewrites) {
    if (object.file === file) notices.push(...choosable(object, settings.cluster));
    const fresh = own.filter((splice) => splice.file === file && !splices.has(splice.start));
    for (const splice of fresh) splices.set(splice.start, splice);
    if (!fresh[0] || object.file === file) continue;
    const move = templates
      .flatMap(({ findings }) => findings)
      .find(({ objectId, movesTo }) => objectId === object.objectId && movesTo);
    const message = `The ${object.kinds.texts.join(" or ")} in ${object.file} takes its apiVersion from here. Move it to ${object.movedTo}.`;
    if (move) notices.push({ check: move.check, offset: fresh[0].start, severity: "note", message, applied: true });
  }
  return withNotices(result, notices, settings, [...splices.values()]);
}

/** A warning if the values can give an object a removed version that no fix moves. */
function choosable({ lines: [line], versions, kinds, types }: Computed, cluster: Cluster): Notice[] {
  const isGone = (version: string) => kinds.texts.every((kind) => retirement(cluster, version, kind));
  const version = types.length === 0 && kinds.texts.length > 0 && versions.texts.find(isGone);
  if (!line || !version) return [];
  const message = `The chart's values can choose ${version}, which Kubernetes ${cluster.release} does not serve. Migrate that case by hand, or remove it.`;
  return [{ topic: "retired-version", offset: line.start, severity: "warning", message }];
}
