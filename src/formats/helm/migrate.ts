// Fixes the files of one chart together.

import { fixText } from "../../engine/fix.ts";
import type { Notice } from "../../engine/format.ts";
import { withNotices } from "../../engine/result.ts";
import { retirement } from "../../engine/retired.ts";
import type { ObjectFacts, Result, Settings, Source } from "../../engine/types.ts";
import type { Cluster } from "../../plugin/index.ts";
import type { Splice } from "../../text/splice.ts";
import { chartFor } from "./chart.ts";
import { otherwiseConsulted, rewrite, type Template, type Use, useOf } from "./computed.ts";
import type { Holder } from "./evaluate.ts";

export interface ChartFiles {
  /** All of the chart's templates, also those that are not to be fixed. */
  readonly templates: readonly Template[];
  readonly values: ReadonlyMap<string, string>;
  readonly writable: ReadonlySet<string>;
}

interface Rewrite extends Splice {
  readonly file: string;
}

export function migrateChart({ templates, values, writable }: ChartFiles, settings: Settings): Result[] {
  const { cluster } = settings;
  const texts = new Map([...values, ...templates.map(({ file, text }) => [file, text] as const)]);
  /** By object, why it cannot move. Each attempt can only add to these. */
  const withheld = new Map<string, string>();
  let consulted: ReadonlySet<Holder> | undefined;
  const isConsulted = (holder: Holder) => {
    consulted ??= otherwiseConsulted(templates);
    return consulted.has(holder);
  };
  for (;;) {
    const uses = new Map<string, Use>();
    const results = templates
      .filter(({ file, text }) => writable.has(file) || /apiVersion:.*\{\{/.test(text))
      .map((template) => {
        const source = { ...template, template: chartFor(template.file, template.text, template.helpers) };
        const own = writable.has(template.file) ? settings : { ...settings, transforms: [] };
        return fixText({ ...source, facts: factsFor(template, uses, withheld) }, own);
      });
    const rewrites = new Map([...uses.values()].map((use) => [use, rewritesFor(use, texts, cluster)]));
    const before = withheld.size;
    for (const [id, use] of uses) {
      const reason = use.movedTo && obstacleTo(use, rewrites, writable, isConsulted);
      if (reason) withheld.set(id, `make this edit by hand, since the chart computes the version and ${reason}`);
    }
    if (withheld.size > before) continue;
    const others = [...values].flatMap(([file, text]) =>
      writable.has(file) ? fixText({ file, text, config: { role: "helm-values" } }, settings) : [],
    );
    return [...results, ...others]
      .filter(({ file }) => writable.has(file))
      .map((result) => completed(result, rewrites, settings));
  }
}

function factsFor(template: Template, uses: Map<string, Use>, withheld: ReadonlyMap<string, string>): Source["facts"] {
  const taken = new Set<number>();
  return (resource, objectId): ObjectFacts | undefined => {
    const id = `${objectId} ${resource.at("apiVersion").text}`;
    const use = uses.get(id) ?? useOf(resource, template, taken);
    if (!use) return undefined;
    uses.set(id, use);
    taken.add(use.offset);
    const [version, other] = use.versions;
    if (!version || other !== undefined) return undefined;
    const reason = withheld.get(id);
    return {
      computedVersion: { value: use.movedTo ?? version, moveTo: (movedTo) => Object.assign(use, { movedTo }) },
      restrict: (edits) =>
        reason && edits.some(({ path }) => path.at(-1) === "apiVersion") ? { to: "none", reason } : undefined,
    };
  };
}

function rewritesFor(use: Use, texts: ReadonlyMap<string, string>, cluster: Cluster): Rewrite[] {
  return use.holders.flatMap((holder) =>
    use.movedTo
      ? rewrite(holder, texts.get(holder.file) ?? "", use, cluster).map((splice) => ({ ...splice, file: holder.file }))
      : [],
  );
}

function obstacleTo(
  use: Use,
  rewrites: ReadonlyMap<Use, Rewrite[]>,
  writable: ReadonlySet<string>,
  isConsulted: (holder: Holder) => boolean,
) {
  const own = rewrites.get(use) ?? [];
  if (own.length === 0) return "does not spell it out";
  const unwritable = own.find(({ file }) => !writable.has(file));
  if (unwritable) return `takes it from ${unwritable.file}, which is not among the files to fix`;
  const shared = use.holders.filter(({ file }) => own.some((each) => each.file === file));
  const rival = [...rewrites.keys()].find(
    (other) => other.movedTo !== use.movedTo && other.holders.some((each) => shared.includes(each)),
  );
  if (rival) return `shares it with the ${rival.kind} in ${rival.file}, which does not move to ${use.movedTo}`;
  return shared.some(isConsulted) ? "also reads it for other things" : undefined;
}

/** Adds the changes to the versions that a file holds, and warns of those that the values may still choose. */
function completed(result: Result, rewrites: ReadonlyMap<Use, Rewrite[]>, settings: Settings): Result {
  const { file } = result;
  const splices = new Map<number, Splice>();
  const notices: Notice[] = [];
  const topic = "retired-version";
  for (const [use, own] of rewrites) {
    const fresh = own.filter((splice) => splice.file === file && !splices.has(splice.start));
    for (const splice of fresh) splices.set(splice.start, splice);
    if (fresh[0] && use.file !== file) {
      const message = `the ${use.kind} in ${use.file} takes its version from here: move to ${use.movedTo}`;
      notices.push({ topic, offset: fresh[0].start, severity: "note", message, applied: true });
    }
    const doubt = use.file === file && doubtAbout(use, settings.cluster);
    if (doubt) notices.push({ topic, offset: use.offset, ...doubt });
  }
  return withNotices(result, notices, settings, [...splices.values()]);
}

function doubtAbout({ versions, kind }: Use, cluster: Cluster): Pick<Notice, "severity" | "message"> | undefined {
  if (versions.length === 0 && cluster.apis(kind).some(({ apiVersion }) => retirement(cluster, apiVersion, kind))) {
    return {
      severity: "note",
      message: "this version is known only once the chart is rendered: check it with helm template | manifix",
    };
  }
  const problem = versions.length > 1 && versions.map((version) => retirement(cluster, version, kind)).find(Boolean);
  if (!problem) return undefined;
  return {
    severity: "warning",
    message: `${problem}, and the chart's values can choose it: migrate that case by hand, or drop it`,
  };
}
