// What to say about text that the transforms could not see.

import type { Cluster } from "../plugin/index.ts";
import { ACTION, unmask } from "../template/masks.ts";
import type { Statement } from "../template/structure.ts";
import { lineStart } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import type { ReadError } from "../yaml/errors.ts";
import type { Notice } from "./format.ts";
import { retirement, retirementNotices } from "./retired.ts";
import type { Rounds } from "./rounds.ts";
import type { Settings } from "./types.ts";

const KEY = (name: string) => new RegExp(String.raw`(?:^|[{,])[ \t]*["']?(?:${name})["']?[ \t]*:`, "m");
const [KIND, COMPANION] = [KEY("kind"), KEY("apiVersion|metadata")];

/**
 * Only a plain manifest is certain to be refused: a template may render as good YAML. The reason is what the summary
 * counts the document under, if it looks like an object at all.
 */
export function unreadable(
  masked: string,
  { offset, message }: ReadError,
  { cluster, variables }: Settings,
): { notices: Notice[]; reason?: string } {
  const text = unmask(masked);
  if (!KIND.test(text) || !COMPANION.test(text)) return { notices: [] };
  const isTemplate = masked.search(ACTION) >= 0 || (message.includes("placeholder") && !variables);
  if (!isTemplate)
    return { notices: [{ offset, topic: "invalid-yaml", severity: "error", message }], reason: "not valid YAML" };
  const retired = retirementNotices(text, 0, cluster, "this template cannot be read");
  const severity = retired.length > 0 ? "warning" : "note";
  const unread = `this template is checked only for removed versions, as ${message}`;
  return {
    notices: [{ offset, topic: "unreadable-template", severity, message: unread }, ...retired],
    reason: "a template",
  };
}

/** Why no fix is safe in a template of which some branches were left out. */
export function unreadBranches(conditions: readonly string[]): string | undefined {
  if (conditions.length === 0) return undefined;
  const branches = conditions.map((condition) => `{{ if ${condition.trim()} }}`).join(" and ");
  return `what stands under ${branches} cannot be read as YAML beside the rest: check it by hand`;
}

/** The removed versions that are left in a template, or in YAML that is not itself an object, and have no finding. */
export function unseenVersions(
  { readings, rope, findings }: Rounds,
  original: string,
  { cluster }: Settings,
  sectionStart: number,
): Notice[] {
  const isTemplate = readings.some(({ document }) => document.isTemplate);
  const hasObjects = readings.some(({ resources }) => resources.some(({ kind }) => kind !== undefined));
  if (!isTemplate && hasObjects) return [];
  // Inside an object, a version is a reference, which has its own transforms.
  const isReference = ({ offset }: Notice) => hasObjects && rope.text[lineStart(rope.text, offset)] === " ";
  const reported = new Set(findings.map(({ offset }) => lineStart(original, offset - sectionStart)));
  const dead = deadBranches(readings);
  const blanks = dead.map(({ start, end }) => ({ start, end, text: " ".repeat(end - start) }));
  const live = unmask(
    applySplices(
      rope.text,
      blanks.sort((a, b) => a.start - b.start),
    ),
  );
  const isLeftOut = dead.length > 0 && !/^kind:/m.test(live);
  const obstacle = isLeftOut
    ? `the chart leaves the object out on ${cluster.release}`
    : "it is not in an object that can be migrated here";
  const notices = retirementNotices(isLeftOut ? unmask(rope.text) : live, 0, cluster, obstacle);
  return [...notices, ...(isLeftOut ? [] : takenOffline(dead, rope.text, cluster))]
    .filter((notice) => !isReference(notice))
    .map((notice) => ({ ...notice, offset: rope.originOf(notice.offset) }))
    .filter(({ offset }) => !reported.has(lineStart(original, offset)));
}

/** Each once, though several views may hold it. */
function deadBranches(readings: Rounds["readings"]): Statement[] {
  const all = readings.flatMap(({ document }) => document.structure.statements.filter(({ dead }) => dead));
  return [...new Map(all.map((statement) => [statement.start, statement])).values()];
}

/** Without a cluster, Helm answers `APIVersions.Has` from a list of its own, which holds removed versions too. */
function takenOffline(dead: readonly Statement[], masked: string, cluster: Cluster): Notice[] {
  const branches = dead.filter(({ action }) => /APIVersions\.Has "[^"A-Z]*"/.test(action) && !/\bnot\b/.test(action));
  return branches.flatMap(({ start, end, action }) =>
    [...unmask(masked.slice(start, end)).matchAll(/(?<=^apiVersion:[ \t]*["']?)[\w./]+/gm)]
      .filter(([version]) => action.includes(`"${version}"`) && retirement(cluster, version, undefined))
      .map(({ 0: version, index }): Notice => {
        const message = `an install on ${cluster.release} skips this branch, but helm template takes it and writes ${version}: render with --validate, or remove the branch`;
        return { offset: start + index, topic: "retired-version", severity: "note", message };
      }),
  );
}
