// Migrates the branch that a chart takes for an old cluster, where a new test alone would change the object's defaults.

import { fixText } from "../../engine/fix.ts";
import { splicesIn } from "../../engine/result.ts";
import type { Proposal, Settings, Source } from "../../engine/types.ts";
import type { Edit, Transform } from "../../plugin/index.ts";
import type { Splice } from "../../text/splice.ts";
import type { Scenario } from "./capabilities.ts";
import type { Placed } from "./explore.ts";
import { descendants } from "./go/syntax.ts";
import { declineInto } from "./proposals.ts";
import { templateOf } from "./template.ts";

/**
 * The edits that move the `apiVersion` at an offset, and write the old version's defaults under that version's
 * condition. Undefined if it has no such defaults, or needs more than that.
 */
export function oldBranchMigrated(
  placed: Placed,
  offset: number,
  scenario: Scenario,
  settings: Settings,
): Splice[] | undefined {
  const { file, text, parsed, typeLines } = placed.template;
  const [first, second, third] =
    [...descendants(parsed?.nodes ?? [])]
      .flatMap((node) => (node.type === "block" ? [node.branches] : []))
      .findLast((branches) => branches.some(({ start, end }) => start <= offset && offset < end)) ?? [];
  const isOnlyObject = typeLines.filter(({ key }) => key === "kind").length === 1;
  if (first?.keyword !== "if" || second?.keyword !== "else" || third || !isOnlyObject) return undefined;
  const onlyIf = offset < first.end ? first.condition : `not (${first.condition})`;

  const source: Source = { file, text, template: templateOf([placed], settings.cluster, scenario) };
  const quiet = { ...settings, variables: undefined, dormant: [], isKnown: undefined, unsafe: false };
  const proposals: Proposal[] = [];
  fixText(source, { ...quiet, accept: declineInto(proposals) });
  const isVersion = ({ path }: Edit) => path.join() === "apiVersion";
  const edits = proposals.find((proposal) => proposal.edits.some(isVersion))?.edits ?? [];
  const defaults = edits.filter((edit) => !isVersion(edit));
  if (defaults.length === 0 || !defaults.every((edit) => "ifAbsent" in edit && edit.ifAbsent)) return undefined;

  const safe = edits.map((edit) =>
    isVersion(edit) ? edit : { ...edit, options: { ...(edit as { options?: object }).options, onlyIf } },
  );
  let isDone = false;
  const once: Transform = {
    name: "old-branch",
    description: "",
    resource(resource, { report }) {
      if (!isDone) report(resource, "Migrate the old branch.", { safe });
    },
  };
  const accept = () => {
    isDone = true;
    return true;
  };
  const { changes } = fixText(source, { cluster: settings.cluster, transforms: [once], accept });
  return changes.length > 0 ? splicesIn(changes) : undefined;
}
