import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Spellings that the target has deprecated or no longer acts on. None is reported before the target has its replacement.

- In a pod: \`serviceAccount\`, and the annotations for seccomp, AppArmor, sysctls, critical pods, tolerations, affinity and init containers.
- The node labels \`beta.kubernetes.io/os\`, \`/arch\` and \`/instance-type\`, \`failure-domain.beta.kubernetes.io/zone\` and \`/region\`, and \`node-role.kubernetes.io/master\`: in selectors, affinities, topology keys and tolerations.
- On an Ingress: \`kubernetes.io/ingress.class\`, except for GKE's classes, whose controller reads nothing else.
- On a Service: the annotations for topology hints and unready endpoints, \`PreferClose\`, \`loadBalancerIP\` and \`externalIPs\`.
- On storage: the beta annotations for the class, the default class and mount options.
- On a ServiceAccount: \`kubernetes.io/enforce-mountable-secrets\`.
- The volume types \`cephfs\`, \`rbd\`, \`glusterfs\`, \`flocker\`, \`quobyte\`, \`storageos\`, \`scaleIO\`, \`photonPersistentDisk\`, \`gitRepo\` and \`flexVolume\`. They have no fix, and one that the target cannot mount is an error.`,
  why: `The server accepts nearly all of these, at most with a warning. The harm comes later: a pod runs without its seccomp profile, waits for a node label that no node has, or never mounts its volume.`,
  unsafe: `Only \`serviceAccount\` has a safe fix, because the server stores the same object for both spellings. Every other fix is unsafe:

- Any other change in a pod template starts a rollout.
- An annotation that had no effect takes effect as a field.
- A new node label must be on the nodes. A toleration of \`master\` stays, and one for \`control-plane\` is added.
- \`ingressClassName\` must name an IngressClass object, which the annotation did not need.
- The storage class of an existing claim, a StatefulSet's claim templates and a volume's node affinity may refuse an update.`,
  cures: [
    'non-functional in v…+; use the "…" field instead',
    "deprecated in v…, non-functional in v…",
    'deprecated since v…; use "…" instead',
    'use the "appArmorProfile" field instead',
    'use "node-role.kubernetes.io/control-plane" instead',
    'annotation "kubernetes.io/ingress.class" is deprecated',
    "must match `ingressClassName` when both are specified",
    "annotation service.kubernetes.io/topology-aware-hints is deprecated",
    "untolerated taint {node-role.kubernetes.io/control-plane",
  ],
};
