// Finds the level that the run's workloads meet, namespace by namespace.
import type { Context, Resource } from "../../src/plugin/index.ts";
import { LEVELS, podLevel, type Verdict } from "./pod-level.ts";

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

/** The workload that needs the most, for each namespace, and for each folder whose workloads name no namespace. */
interface Neediest {
  readonly byNamespace: Map<string, Judged>;
  readonly byFolder: Map<string, Judged>;
}

const surveys = new WeakMap<readonly Resource[], Neediest>();

export function labelNamespace(namespace: Resource, context: Context): void {
  const label = namespace.at("metadata", "labels", ENFORCE);
  if (namespace.partial || label.exists || namespace.built.at("metadata", "labels", ENFORCE).exists) return;
  const { byNamespace, byFolder } = survey(context);
  // A workload that names no namespace may be meant for one that is defined beside or above it.
  const nearby = [...byFolder].flatMap(([folder, judged]) => (folder.startsWith(folderOf(namespace)) ? judged : []));
  const neediest = nearby.reduce(needier, byNamespace.get(namespace.built.at("metadata", "name").text ?? ""));
  if (!neediest) return;

  const { level, reason, workload } = neediest;
  const cause = "No PodSecurityPolicy guards this namespace any more.";
  const name = `${workload.kind} ${workload.name ?? `in ${workload.file}`}`;
  const at = namespace.at("metadata", "name");
  if (!level) {
    const message = `${cause} Label it ${ENFORCE} with the level that its pods meet.`;
    context.report(at, message, { check: "namespace", notes: [`A template decides the level of ${name}.`] });
    return;
  }
  context.report(at, `${cause} Label it ${ENFORCE}=${level}, the strictest level that its workloads meet.`, {
    check: "namespace",
    unsafe: [label.set(level)],
    notes: [
      ...(reason ? [`${name} ${reason}, which rules out a stricter level.`] : []),
      ...(level === "privileged" ? [] : ["Pods that are not in these files, and injected sidecars, must meet it too."]),
    ],
  });
}

/** The namespaces that have workloads in the run and no Namespace object, such as "shop (baseline)". */
export function undefinedNamespaces(context: Context): string[] {
  const defined = new Set(context.objects("Namespace").map(({ built }) => built.at("metadata", "name").text));
  return [...survey(context).byNamespace].flatMap(([name, { level }]) =>
    defined.has(name) || !level ? [] : `${name} (${level})`,
  );
}

function survey(context: Context): Neediest {
  const key = context.objects("PodSecurityPolicy");
  const known = surveys.get(key);
  if (known) return known;
  const result: Neediest = { byNamespace: new Map(), byFolder: new Map() };
  for (const workload of WORKLOADS.flatMap((kind) => context.objects(kind))) {
    const written = workload.podSpec();
    if (!written || workload.partial) continue;
    const { built } = workload;
    const judged = { ...podLevel(built.at(...written.path.slice(workload.path.length)), context.cluster), workload };
    const namespace = built.at("metadata", "namespace").string;
    const [map, place] = namespace ? [result.byNamespace, namespace] : [result.byFolder, folderOf(workload)];
    map.set(place, needier(map.get(place), judged));
  }
  surveys.set(key, result);
  return result;
}

function needier(one: Judged | undefined, other: Judged): Judged {
  // An unknown level may be anything above baseline.
  const need = ({ level }: Judged) => (level ? LEVELS.indexOf(level) : 1.5);
  return one && need(one) >= need(other) ? one : other;
}

function folderOf({ file }: Resource): string {
  return file.replace(/[^/\\]*$/, "");
}
