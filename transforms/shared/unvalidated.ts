// The parts of an object that a stock server takes without looking at them.
import type { Cluster } from "../../src/plugin/index.ts";
import type { Visit } from "./schema-walk.ts";

const NEVER = "1.999";

/** The first release that validates each `Type.field`. Until then its feature gate is off, and the server drops it. */
const VALIDATED_SINCE: Readonly<Record<string, readonly string[]>> = {
  "1.18": ["PodSpec.topologySpreadConstraints", "PodSpec.overhead", "Container.startupProbe"],
  "1.19": ["PodSpec.preemptionPolicy", "PriorityClass.preemptionPolicy"],
  "1.20": ["PodSecurityContext.fsGroupChangePolicy", "CSIDriverSpec.fsGroupPolicy"],
  "1.21": [
    "Volume.ephemeral",
    "JobSpec.ttlSecondsAfterFinished",
    "ServiceSpec.ipFamilies",
    "ServiceSpec.ipFamilyPolicy",
    "ServiceSpec.clusterIPs",
    "CSIDriverSpec.tokenRequests",
  ],
  "1.22": [
    "PodAffinityTerm.namespaceSelector",
    "JobSpec.completionMode",
    "RollingUpdateDaemonSet.maxSurge",
    "ServiceSpec.internalTrafficPolicy",
    "ServiceSpec.loadBalancerClass",
    "ServiceSpec.allocateLoadBalancerNodePorts",
    "NetworkPolicyPort.endPort",
    "IngressClassParametersReference.scope",
    "IngressClassParametersReference.namespace",
  ],
  "1.23": [
    "PodSpec.ephemeralContainers",
    "StatefulSetSpec.minReadySeconds",
    "WindowsSecurityContextOptions.hostProcess",
  ],
  "1.24": ["PodSpec.os", "Probe.grpc", "PersistentVolumeClaimSpec.dataSourceRef"],
  "1.25": ["Probe.terminationGracePeriodSeconds", "CronJobSpec.timeZone", "JSONSchemaProps.x-kubernetes-validations"],
  "1.26": [
    "TopologySpreadConstraint.nodeAffinityPolicy",
    "TopologySpreadConstraint.nodeTaintsPolicy",
    "JobSpec.podFailurePolicy",
  ],
  "1.27": [
    "PodSpec.schedulingGates",
    "TopologySpreadConstraint.minDomains",
    "TopologySpreadConstraint.matchLabelKeys",
    "TopologySpreadConstraint.labelSelector",
    "StatefulSetSpec.ordinals",
    "StatefulSetSpec.persistentVolumeClaimRetentionPolicy",
    "MetricSpec.containerResource",
    "PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy",
  ],
  "1.28": ["ValidatingWebhook.matchConditions", "MutatingWebhook.matchConditions"],
  "1.29": [
    "Container.restartPolicy",
    "JobSpec.backoffLimitPerIndex",
    "JobSpec.maxFailedIndexes",
    "JobSpec.podReplacementPolicy",
  ],
  "1.30": ["LifecycleHandler.sleep", "SecurityContext.appArmorProfile", "PodSecurityContext.appArmorProfile"],
  "1.31": [
    "VolumeMount.recursiveReadOnly",
    "PodAffinityTerm.matchLabelKeys",
    "PodAffinityTerm.mismatchLabelKeys",
    "JobSpec.successPolicy",
    "ServiceSpec.trafficDistribution",
    "CustomResourceDefinitionVersion.selectableFields",
  ],
  "1.32": ["JobSpec.managedBy"],
  "1.33": [
    "PodSpec.hostUsers",
    "Container.resizePolicy",
    "SecurityContext.procMount",
    "PodSecurityContext.supplementalGroupsPolicy",
    "PodSecurityContext.seLinuxChangePolicy",
  ],
  "1.34": [
    "PodSpec.resources",
    "PodSpec.resourceClaims",
    "ResourceRequirements.claims",
    "PersistentVolumeClaimSpec.volumeAttributesClassName",
    "PersistentVolumeSpec.volumeAttributesClassName",
    "StatefulSetSpec.volumeClaimTemplates",
  ],
  // No server has shown these to be validated.
  [NEVER]: [
    "PodSpec.hostnameOverride",
    "Container.restartPolicyRules",
    "Lifecycle.stopSignal",
    "Volume.image",
    "VolumeProjection.clusterTrustBundle",
    "VolumeProjection.podCertificate",
    "EnvVarSource.fileKeyRef",
    "RollingUpdateStatefulSetStrategy.maxUnavailable",
    "HPAScalingRules.tolerance",
    "MetricIdentifier.selector",
    "ExactDeviceRequest.tolerations",
    "DeviceSubRequest.tolerations",
  ],
};

let releases: ReadonlyMap<string, string> | undefined;

export function isUnvalidated({ parent, key }: Visit, cluster: Cluster): boolean {
  if (!parent) return false;
  releases ??= new Map(
    Object.entries(VALIDATED_SINCE).flatMap(([release, fields]) => fields.map((field) => [field, release])),
  );
  const release = releases.get(`${parent.schema?.name}.${key}`);
  return (release !== undefined && !cluster.atLeast(release)) || isUnvalidated(parent, cluster);
}

/** Before 1.34 the server takes a StatefulSet with any pod spec, and refuses its pods afterwards. */
export function isRefusedLater({ parent, key }: Visit, cluster: Cluster): boolean {
  if (!parent || cluster.atLeast("1.34")) return false;
  return (key === "spec" && parent.parent?.schema?.name === "StatefulSetSpec") || isRefusedLater(parent, cluster);
}
