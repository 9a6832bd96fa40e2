import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { mapOf } from "../shared/values.ts";
import { annotationToField, renameEntry, reportKey } from "./replace.ts";

const TOPOLOGY_MODE = "service.kubernetes.io/topology-mode";
/** What Go's ParseBool, which read the annotation, takes for true. */
const TRUE = /^(1|t|true)$/i;

export function checkService(service: Resource, context: Context): void {
  const { metadata, spec } = mapOf(service.value);
  const { trafficDistribution, loadBalancerIP, externalIPs } = mapOf(spec);
  if (mapOf(metadata).annotations) checkAnnotations(service.at("metadata", "annotations"), service.at("spec"), context);
  if (trafficDistribution || loadBalancerIP || externalIPs) checkSpec(service.at("spec"), context);
}

function checkAnnotations(annotations: Field, spec: Field, context: Context): void {
  const { cluster } = context;
  const hints = annotations.at("service.kubernetes.io/topology-aware-hints");
  if (hints.exists && cluster.atLeast("1.27")) {
    const message = `The annotation ${hints.key} is deprecated since 1.27. Use ${TOPOLOGY_MODE}.`;
    reportKey(context, "topology", hints, message, renameEntry(hints, TOPOLOGY_MODE));
  }

  const unready = annotations.at("service.alpha.kubernetes.io/tolerate-unready-endpoints");
  if (unready.exists) {
    const state = cluster.atLeast("1.24") ? "has had no effect since 1.24" : "is deprecated";
    const value = unready.state === "known" ? TRUE.test(unready.text ?? "") : undefined;
    const edits = annotationToField(unready, spec.at("publishNotReadyAddresses"), value);
    reportKey(
      context,
      "unready-endpoints",
      unready,
      `The annotation ${unready.key} ${state}. Use spec.publishNotReadyAddresses.`,
      edits,
    );
  }
}

function checkSpec(spec: Field, { cluster, report }: Context): void {
  const distribution = spec.at("trafficDistribution");
  if (distribution.string === "PreferClose" && cluster.atLeast("1.34")) {
    const message = "PreferClose is a deprecated name. Use PreferSameZone once every kube-proxy is 1.34 or later.";
    report(distribution, message, { check: "topology", unsafe: [distribution.set("PreferSameZone")] });
  }

  const address = spec.at("loadBalancerIP");
  // A template that only offers these fields leaves its author nothing to change.
  if (address.string && !address.conditional && cluster.atLeast("1.24")) {
    const message = "loadBalancerIP is deprecated since 1.24. Use your load balancer's own annotation, if it has one.";
    report(address, message, { check: "service-address", at: "key" });
  }

  const external = spec.at("externalIPs");
  if (external.items().some((ip) => ip.string) && !external.conditional && cluster.atLeast("1.36")) {
    const message = "externalIPs is deprecated since 1.36. Use a LoadBalancer Service or a Gateway.";
    report(external, message, { check: "service-address", at: "key" });
  }
}
