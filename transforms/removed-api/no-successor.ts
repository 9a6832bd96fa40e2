import type { Api, Cluster } from "../../src/plugin/index.ts";

const DEVICES = "Describe the devices with a DeviceClass and the requests of a ResourceClaim.";

const REMEDIES = new Map([
  ["AuditSink", "Give the API server an audit webhook with --audit-webhook-config-file, and delete this object."],
  ["ClusterCIDR", "Set pod ranges with --cluster-cidr or in your network plugin, and delete this object."],
  ["ComponentStatus", "Use the /livez and /readyz endpoints of the API server instead."],
  ["Endpoints", "Write a discovery.k8s.io/v1 EndpointSlice with the label kubernetes.io/service-name instead."],
  ["InitializerConfiguration", "Do the initializer's work in a mutating admission webhook, and delete this object."],
  ["PodPreset", "Write its env and volumes into the pods that it selects, or inject them with a mutating webhook."],
  ["PodSecurityPolicy", "Move to Pod Security Admission before then. A run with --target 1.25 --unsafe does that."],
  ["PodSchedulingContext", "Delete this object, since the scheduler now allocates devices itself."],
  ["ResourceClaimParameters", DEVICES],
  ["ResourceClass", DEVICES],
  ["ResourceClassParameters", DEVICES],
  ["ThirdPartyResource", "Define the kind with a CustomResourceDefinition."],
]);

/** What to do about an API when the target serves no later version of it. */
export function remedyWithoutSuccessor(api: Api, cluster: Cluster): string {
  const remedy = REMEDIES.get(api.kind);
  if (remedy) return remedy;
  const later = cluster.apis(api.kind).filter((other) => other.group === api.group && isLater(other, api));
  const optional = later.findLast(
    ({ introduced, removed }) => cluster.atLeast(introduced) && !(removed && cluster.atLeast(removed)),
  );
  if (optional) return `Move to ${optional.apiVersion}, which is off by default and must be enabled in the cluster.`;
  const next = later.find(({ introduced }) => !cluster.atLeast(introduced));
  if (next) return `Move to ${next.apiVersion} once the cluster runs ${next.introduced}.`;
  return `No later version of ${api.kind} is known. See the release notes of Kubernetes ${cluster.release}.`;
}

function isLater(api: Api, other: Api): boolean {
  return api.introduced.localeCompare(other.introduced, "en", { numeric: true }) > 0;
}
