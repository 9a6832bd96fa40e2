import { retirement } from "../../../kube/retirement.ts";
import type { Cluster, Value } from "../../../plugin/index.ts";
import type { Kustomization } from "../model.ts";
import { idOf, type Snippet, textOf } from "../read/snippets.ts";
import type { FixedTree, TreeNotice } from "./types.ts";

/** The targets that name a removed version and select nothing. */
export function* staleTargets({ baseline, settings }: FixedTree): Iterable<TreeNotice> {
  const used = new Set<string>();
  for (const { action, outcome } of baseline.steps.keys())
    if (action && "target" in action && action.target && outcome !== "skipped") used.add(idOf(action.target));
  const unseenBy = new Map(baseline.builds.map(({ kustomization, unseen }) => [kustomization, unseen]));
  for (const kustomization of baseline.kustomizations) {
    for (const at of targetsOf(kustomization)) {
      const problem = used.has(idOf(at)) ? undefined : retiredTarget(at.value, settings.cluster);
      if (!problem) continue;
      const unseen = unseenBy.get(kustomization);
      const state = unseen ? `Its object may come from ${unseen.description}` : "This selects nothing";
      const message = `${problem}. ${state}. Select the version that the object has, or remove this entry.`;
      yield { at, topic: "retired-version", severity: "warning", message };
    }
  }
}

function targetsOf({ actions, vars, fieldSpecs }: Kustomization): Snippet[] {
  const inActions = actions.flatMap((action): (Snippet | undefined)[] => {
    if (action.type !== "replacement") return "target" in action ? [action.target] : [];
    const selections = action.targets.flatMap(({ select, rejects }) => [select, ...rejects]);
    return [action.source, ...selections].map((reference) => reference?.target);
  });
  const references = [...vars.map(({ source }) => source), ...fieldSpecs.flatMap((spec) => spec.references ?? [])];
  return [...inActions.filter((target) => target !== undefined), ...references.map(({ target }) => target)];
}

function retiredTarget(target: Value, cluster: Cluster): string | undefined {
  const [apiVersion, group, version, kind] = ["apiVersion", "group", "version", "kind"].map(
    (key) => textOf(target, key) || undefined,
  );
  if (!apiVersion && !group && !version) return undefined;
  const named = cluster
    .apis(kind)
    .filter(
      (api) =>
        (apiVersion ?? api.apiVersion) === api.apiVersion &&
        (group ?? api.group) === api.group &&
        (version ?? api.version) === api.version,
    );
  const problems = named.map((api) => retirement(cluster, api.apiVersion, kind));
  return problems.every(Boolean) ? problems[0] : undefined;
}
