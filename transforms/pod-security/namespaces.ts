// Finds the level that the run's workloads meet, namespace by namespace.

import type { Context, Resource } from "../../src/plugin/index.ts";
import { folderOf } from "../shared/files.ts";
import { leavingPolicies } from "./leaving.ts";
import { LEVELS, podLevel, type Verdict } from "./pod-level.ts";
import { reachAmong } from "./reach.ts";

export const ENFORCE = "pod-security.kubernetes.io/enforce";
export const WORKLOADS = [
  "Pod",
  "Deployment",
  "StatefulSet",
  "DaemonSet",
  "ReplicaSet",
  "ReplicationController",
  "Job",
  "CronJob",
];

interface Judged extends Verdict {
  readonly workload: Resource;
}

interface Survey {
  /** The workload that needs the most in each namespace. */
  readonly byNamespace: Map<string, Judged>;
  /** The same for each folder, among the workloads that name no namespace. */
  readonly byFolder: Map<string, Judged>;
  readonly workloads: readonly Resource[];
  readonly reaches: ReturnType<typeof reachAmong>;
}

const surveys = new WeakMap<readonly Resource[], Survey>();

export function labelNamespace(namespace: Resource, context: Context): void {
  const label = namespace.at("metadata", "labels", ENFORCE);
  if (namespace.partial || label.exists || namespace.built.at("metadata", "labels", ENFORCE).exists) return;
  // The cluster's own pods run there, and need every privilege.
  if (namespace.name === "kube-system") return;
  const { byNamespace, byFolder, reaches } = survey(context);
  if (!leavingPolicies(context).some((policy) => reaches(policy, namespace))) return;
  // A workload that names no namespace may be meant for one that is defined beside or above it.
  const nearby = [...byFolder].flatMap(([folder, judged]) => (folder.startsWith(folderOf(namespace)) ? judged : []));
  const neediest = nearby.reduce(needier, byNamespace.get(namespace.at("metadata", "name").text ?? ""));
  if (!neediest) return;

  const { level, reason, workload } = neediest;
  const cause = "No PodSecurityPolicy guards this namespace any more.";
  const name = titleOf(workload);
  const at = namespace.at("metadata", "name");
  if (!level) {
    const message = `${cause} Label it ${ENFORCE} with the level that its pods meet.`;
    context.report(at, message, { check: "namespace", notes: [`A template or a patch decides the level of ${name}.`] });
    return;
  }
  context.report(at, `${cause} Label it ${ENFORCE}=${level}, the strictest level that its workloads meet.`, {
    check: "namespace",
    unsafe: [label.set(level)],
    notes: [
      ...(reason ? [`${name} ${reason}, which rules out a stricter level.`] : []),
      ...(level === "privileged"
        ? []
        : ["Pods that are not in these files must meet it too, as must what a patch or a webhook adds."]),
    ],
  });
}

/** The namespaces that have workloads in the policy's reach and no Namespace object, such as "shop (baseline)". */
export function undefinedNamespaces(policy: Resource, context: Context): string[] {
  const { byNamespace, workloads, reaches } = survey(context);
  const reached = new Set(workloads.filter((workload) => reaches(policy, workload)).map(namespaceOf));
  const defined = new Set(context.objects("Namespace").map((each) => each.at("metadata", "name").text));
  return [...byNamespace].flatMap(([name, { level }]) =>
    !reached.has(name) || defined.has(name) || name === "kube-system" || !level ? [] : `${name} (${level})`,
  );
}

function survey(context: Context): Survey {
  const key = context.objects("PodSecurityPolicy");
  const known = surveys.get(key);
  if (known) return known;
  const workloads = WORKLOADS.flatMap((kind) => context.objects(kind));
  const reaches = reachAmong([...key, ...context.objects("Namespace"), ...workloads]);
  const result: Survey = { byNamespace: new Map(), byFolder: new Map(), workloads, reaches };
  const inline = inlinePatches(context);
  const verdicts = new Map<Resource, Judged>();
  // A patch file is read as a workload that names no namespace, so it also counts for its namesakes.
  const patches = new Map<string, Judged>();
  for (const workload of workloads) {
    const spec = workload.podSpec();
    if (!spec) continue;
    const verdict = podLevel(spec, context.cluster);
    const mayBePatched = verdict.level !== "privileged" && inline.some((patch) => patch.includes(workload.name ?? ""));
    const judged = { ...verdict, ...(mayBePatched && { level: undefined }), workload };
    verdicts.set(workload, judged);
    if (verdict.level === "privileged" && !namespaceOf(workload)) patches.set(titleOf(workload), judged);
  }
  for (const [workload, own] of verdicts) {
    const namespace = namespaceOf(workload);
    const [map, place] = namespace ? [result.byNamespace, namespace] : [result.byFolder, folderOf(workload)];
    map.set(place, needier(map.get(place), needier(patches.get(titleOf(workload)), own)));
  }
  surveys.set(key, result);
  return result;
}

function needier(one: Judged | undefined, other: Judged): Judged {
  // An unknown level may be anything above baseline.
  const need = ({ level }: Judged) => (level ? LEVELS.indexOf(level) : 1.5);
  return one && need(one) >= need(other) ? one : other;
}

/** The patches inside kustomizations that may take a pod beyond `baseline`, as text, with their targets. */
function inlinePatches(context: Context): string[] {
  return context
    .objects("Kustomization")
    .flatMap((each) => ["patches", "patchesStrategicMerge", "patchesJson6902"].flatMap((key) => each.at(key).items()))
    .map(({ value }) => JSON.stringify(value))
    .filter((text) => /host(?:Network|PID|IPC|Path|Port)|privileged|capabilities/.test(text));
}

function namespaceOf(workload: Resource): string | undefined {
  return workload.at("metadata", "namespace").string;
}

function titleOf({ kind, name, file }: Resource): string {
  return `${kind} ${name ?? `in ${file}`}`;
}
