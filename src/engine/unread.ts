// What to say about text that the transforms could not see.

import type { Cluster } from "../plugin/index.ts";
import { isDefinition } from "../template/actions.ts";
import { ACTION, unmask } from "../template/masks.ts";
import { Structure } from "../template/structure.ts";
import { lineStart } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import type { ReadError } from "../yaml/errors.ts";
import type { Notice } from "./format.ts";
import { retirementNotices } from "./retired.ts";
import type { Rounds } from "./rounds.ts";
import type { Template } from "./template.ts";
import type { Settings } from "./types.ts";

const KEY = (name: string) => new RegExp(String.raw`(?:^|[{,])[ \t]*["']?(?:${name})["']?[ \t]*:`, "m");
const [KIND, COMPANION] = [KEY("kind"), KEY("apiVersion|metadata")];
/** A manifest whose keys do not start their lines, as when its line breaks were lost. */
const RUN_TOGETHER = /^(?:\s*#.*\n)*\s*(?:\{\s*)?["']?apiVersion["']?:[\s\S]*\bkind["']?:/;

export interface Unread {
  readonly notices: readonly Notice[];
  /** What the summary counts the document under, if it looks like an object at all. */
  readonly reason?: string;
}

/**
 * Only a plain manifest is certain to be refused: a template may render as good YAML, and is searched for removed
 * versions.
 */
export function unreadable(
  masked: string,
  { offset, message }: ReadError,
  { cluster, variables }: Settings,
  template?: Template,
): Unread {
  const text = unmask(masked);
  if (!(KIND.test(text) && COMPANION.test(text)) && !RUN_TOGETHER.test(text)) return { notices: [] };
  const isTemplate = masked.search(ACTION) >= 0 || (message.includes("placeholder") && !variables);
  if (!isTemplate)
    return { notices: [{ offset, topic: "invalid-yaml", severity: "error", message }], reason: "not valid YAML" };
  const structure = new Structure(masked, { branch: 0, decide: template?.decide });
  const notes = [message];
  const retired = removedVersions(masked, [structure], cluster, "this template cannot be read");
  return { notices: retired.map((notice) => ({ ...notice, notes })), reason: "a template" };
}

/** Why no fix is safe in a template of which some branches were left out. */
export function unreadBranches(conditions: readonly string[]): string | undefined {
  if (conditions.length === 0) return undefined;
  const branches = conditions.map((condition) => `{{ if ${condition} }}`).join(" and ");
  return `the lines under ${branches} are not valid YAML together with the rest, so check them by hand`;
}

/** The removed versions that are left in a template, or in YAML that is not itself an object, and have no finding. */
export function unseenVersions({ readings, rope, findings, around }: Rounds): Notice[] {
  let isTemplate = false;
  let hasObjects = false;
  for (const { document, resources } of readings) {
    isTemplate ||= document.isTemplate;
    for (const { kind } of resources) hasObjects ||= kind !== undefined;
  }
  if (!isTemplate && hasObjects) return [];
  const { start, end } = around.section;
  const original = around.source.text.slice(start, end);
  // Inside an object, a version is a reference, which has its own transforms.
  const isReference = ({ offset }: Notice) => hasObjects && rope.text[lineStart(rope.text, offset)] === " ";
  const reported = new Set(findings.map(({ offset }) => lineStart(original, offset - start)));
  const structures = readings.map(({ document }) => document.structure);
  return removedVersions(
    rope.text,
    structures,
    around.settings.cluster,
    "it is not in an object that can be migrated here",
  )
    .filter((notice) => !isReference(notice))
    .map((notice) => ({ ...notice, offset: rope.originOf(notice.offset) }))
    .filter(({ offset }) => !reported.has(lineStart(original, offset)));
}

/** Searches the text that the target may render. A version is an error where it is an object's, under no condition. */
function removedVersions(
  masked: string,
  structures: readonly Structure[],
  cluster: Cluster,
  obstacle: string,
): Notice[] {
  const unrendered = structures
    .flatMap(({ statements }) => statements)
    .filter(({ dead, action }) => dead || (isDefinition(action) && !/^kind:/m.test(action)));
  const blanks = new Map(unrendered.map(({ start, end }) => [start, { start, end, text: " ".repeat(end - start) }]));
  const inOrder = [...blanks.values()].sort((a, b) => a.start - b.start);
  const live = unmask(applySplices(masked, inOrder));
  return retirementNotices(live, 0, cluster, obstacle).map((notice) => {
    const isObject = /^kind:/m.test(masked) && masked.startsWith("apiVersion:", lineStart(masked, notice.offset));
    const isCertain = isObject && structures[0]?.isUnconditional(notice.offset);
    return isCertain ? { ...notice, severity: "error" } : notice;
  });
}
