import type { Context, Field, Resource, Value } from "../../src/plugin/index.ts";
import { mapOf } from "../shared/values.ts";
import { renameEntry, reportKey } from "./replace.ts";

const MASTER = "node-role.kubernetes.io/master";
const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

/** `since` is the first release whose nodes carry the new label. */
const LABELS = new Map<unknown, { readonly use: string; readonly since: string }>([
  ["beta.kubernetes.io/os", { use: "kubernetes.io/os", since: "1.14" }],
  ["beta.kubernetes.io/arch", { use: "kubernetes.io/arch", since: "1.14" }],
  ["beta.kubernetes.io/instance-type", { use: "node.kubernetes.io/instance-type", since: "1.17" }],
  ["failure-domain.beta.kubernetes.io/zone", { use: "topology.kubernetes.io/zone", since: "1.17" }],
  ["failure-domain.beta.kubernetes.io/region", { use: "topology.kubernetes.io/region", since: "1.17" }],
  [MASTER, { use: CONTROL_PLANE, since: "1.20" }],
]);

export function checkPodPlacement(pod: Field, context: Context): void {
  const written = mapOf(pod.value);
  if (!(written.nodeSelector || written.tolerations || written.topologySpreadConstraints || written.affinity)) return;
  checkSelector(pod.at("nodeSelector"), context);
  checkTolerations(pod.at("tolerations"), context);
  for (const constraint of pod.at("topologySpreadConstraints").items()) {
    checkLabels([constraint.at("topologyKey")], context);
  }

  const affinity = pod.at("affinity");
  if (!affinity.isMap) return;
  const required = (type: string) => affinity.at(type, "requiredDuringSchedulingIgnoredDuringExecution");
  const preferred = (type: string, key: string) =>
    within(affinity.at(type, "preferredDuringSchedulingIgnoredDuringExecution").items(), key);
  checkTerms(required("nodeAffinity").at("nodeSelectorTerms").items(), "matchExpressions", context);
  checkTerms(preferred("nodeAffinity", "preference"), "matchExpressions", context);
  for (const type of ["podAffinity", "podAntiAffinity"]) {
    checkLabels(within(required(type).items(), "topologyKey"), context);
    checkLabels(within(preferred(type, "podAffinityTerm"), "topologyKey"), context);
  }
}

/** Node labels outside pods. */
export function checkNodeLabels(resource: Resource, context: Context): void {
  if (resource.kind === "RuntimeClass") {
    checkSelector(resource.at("scheduling", "nodeSelector"), context);
    checkTolerations(resource.at("scheduling", "tolerations"), context);
  } else if (resource.kind === "StorageClass") {
    checkTerms(resource.at("allowedTopologies").items(), "matchLabelExpressions", context);
  } else if (resource.kind === "PersistentVolume") {
    const terms = resource.at("spec", "nodeAffinity", "required", "nodeSelectorTerms");
    checkTerms(terms.items(), "matchExpressions", context);
  }
}

function checkSelector(selector: Field, context: Context): void {
  for (const entry of selector.entries()) {
    const label = LABELS.get(entry.key);
    if (!label || !context.cluster.atLeast(label.since)) continue;
    reportKey(context, "node-label", entry, advice(entry.key, label.use), renameEntry(entry, label.use));
  }
}

function checkTerms(terms: readonly Field[], expressions: string, context: Context): void {
  checkLabels(
    terms.flatMap((term) => within(term.at(expressions).items(), "key")),
    context,
  );
}

function checkLabels(fields: readonly Field[], { cluster, report }: Context): void {
  for (const field of fields) {
    const label = LABELS.get(field.string);
    if (!label || !cluster.atLeast(label.since)) continue;
    // Naming both is how a manifest serves old and new nodes.
    if (fields.some((other) => other.string === label.use)) continue;
    report(field, advice(field.string, label.use), { check: "node-label", unsafe: [field.set(label.use)] });
  }
}

/** The old toleration stays, since upgraded nodes may still have the old taint. */
function checkTolerations(list: Field, { cluster, report }: Context): void {
  const tolerations = list.items();
  const old = tolerations.find((toleration) => toleration.at("key").string === MASTER);
  if (!old || !cluster.atLeast("1.20")) return;
  const tolerated = tolerations.some((toleration) => {
    const key = toleration.at("key");
    const effect = toleration.at("effect").string || "NoSchedule";
    const anyKey = key.state !== "unknown" && !key.string && toleration.at("operator").string === "Exists";
    return key.string === CONTROL_PLANE || (anyKey && effect === "NoSchedule");
  });
  if (tolerated) return;
  const twin = { ...(old.value as Record<string, Value>), key: CONTROL_PLANE };
  const templated = [old, ...old.entries()].some((field) => field.conditional) || old.fragments().length > 0;
  const message = `The taint ${MASTER} was replaced by ${CONTROL_PLANE}. Add a toleration for the new taint.`;
  report(old.at("key"), message, { check: "master-toleration", unsafe: templated ? undefined : [list.append(twin)] });
}

function advice(old: unknown, use: string): string {
  return `The node label ${old} is deprecated. Use ${use}, after checking that the nodes have it.`;
}

function within(fields: readonly Field[], key: string): Field[] {
  return fields.map((field) => field.at(key));
}
