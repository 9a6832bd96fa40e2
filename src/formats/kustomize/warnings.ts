// What the builds that were checked cannot vouch for.
import { retirement } from "../../engine/retired.ts";
import type { Cluster, Value } from "../../plugin/index.ts";
import { stringAt } from "../../yaml/values.ts";
import { type Trace, unseenIn } from "./build.ts";
import type { Draft } from "./draft.ts";
import type { Tree } from "./migrate.ts";
import { type Content, isAimed, type Piece } from "./model.ts";
import { pieceAt } from "./pieces.ts";
import type { Preview } from "./preview.ts";
import { faultOf } from "./verify.ts";

interface Outcome {
  readonly draft: Draft;
  /** The pieces after their fixes, without any substitution. */
  readonly content: Content;
  readonly tree: Tree;
  readonly traces: readonly Trace[];
  readonly preview: Preview;
  readonly cluster: Cluster;
}

export function addWarnings(outcome: Outcome): void {
  warnOfMovedBases(outcome);
  warnOfVersionsSetBack(outcome);
  warnOfStaleTargets(outcome);
}

function warnOfMovedBases({ draft, content, tree, traces, preview }: Outcome): void {
  const versionOf = (piece: Piece) => pieceAt(piece, "apiVersion") ?? piece;
  const moved = traces.filter(
    ({ origin }) => stringAt(content(origin), "apiVersion") !== stringAt(origin.value, "apiVersion"),
  );
  const roots = new Set();
  for (const trace of moved) {
    const { root, origin, leaf } = trace;
    const fault = leaf ? undefined : faultOf(trace, content, preview);
    if (fault)
      draft.warn(
        versionOf(origin),
        `this is fixed to suit its overlays, so ${fault.cause}: deploy it only through them`,
      );
    if (roots.has(root) || !root.inputs.includes(origin)) continue;
    roots.add(root);
    if (tree.mayHaveOthers(root)) {
      const risk = "overlays elsewhere that patch it may stop matching, with no error";
      draft.warn(
        versionOf(origin),
        `${root.file} may be only part of its tree, and ${risk}: run on a folder that holds the base and all its overlays`,
      );
    }
  }
}

function warnOfVersionsSetBack({ draft, traces, cluster }: Outcome): void {
  for (const { value, origin, steps, leaf } of traces) {
    const [apiVersion = "", kind] = [stringAt(value, "apiVersion"), stringAt(value, "kind")];
    const problem =
      leaf && apiVersion !== stringAt(origin.value, "apiVersion") && retirement(cluster, apiVersion, kind);
    const writer = problem && steps.findLast(({ before }) => stringAt(before, "apiVersion") !== apiVersion)?.action;
    if (writer && writer.type === "json")
      draft.warn(writer.patch, `${problem}, and this patch sets that version: drop the operation`, "error");
  }
}

function warnOfStaleTargets({ draft, content, tree, traces, cluster }: Outcome): void {
  const matched = new Set(
    traces.flatMap(({ steps }) => steps.flatMap(({ action, result }) => (result === "skipped" ? [] : action))),
  );
  for (const kustomization of tree.kustomizations) {
    const unseen = unseenIn(kustomization);
    for (const action of new Set([...kustomization.actions, ...kustomization.fieldSpecs])) {
      const target = isAimed(action) && !matched.has(action) ? action.target : undefined;
      const problem = target && retired(content(target), cluster);
      if (!problem) continue;
      const state = unseen ? `its object may come from ${unseen}` : "it selects nothing here";
      draft.warn(target, `${problem}, and ${state}: select the version that the object has, or remove this`);
    }
  }
}

function retired(target: Value, cluster: Cluster): string | undefined {
  const [apiVersion, group, version, kind] = ["apiVersion", "group", "version", "kind"].map((key) =>
    stringAt(target, key),
  );
  const named = cluster.apis(kind).filter((api) => {
    return (
      (!apiVersion || api.apiVersion === apiVersion) &&
      (!group || api.group === group) &&
      (!version || api.version === version)
    );
  });
  const problems = named.map((api) => retirement(cluster, api.apiVersion, kind));
  return (apiVersion || group || version) && problems.every(Boolean) ? problems[0] : undefined;
}
