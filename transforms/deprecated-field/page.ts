import type { Check, Page } from "../../src/plugin/index.ts";

const LABELS = "https://kubernetes.io/docs/reference/labels-annotations-taints/";

export const page: Page = {
  finds:
    "Labels, annotations, fields and volume types that the target has deprecated or no longer acts on. None is reported before the target has its replacement.",
  why: `The server accepts nearly all of these, at most with a warning. The harm comes later: a pod runs without its seccomp
profile, waits for a node label that no node has, or never mounts its volume.`,
  unsafe: `Only \`serviceAccount\` has a safe fix. Any other change to a pod template starts a rollout, and an annotation that
had no effect takes effect as a field.`,
};

export const checks = {
  "service-account": {
    description: "A pod that names its account with `serviceAccount`, the old name of `serviceAccountName`.",
    details: `The server stores the same object for both names, so the fix is safe, with one exception. If you changed
\`serviceAccount\` after the object was created, \`kubectl apply\` kept the first account. The rename makes that change take
effect, and starts a rollout. With \`--live\`, that case is found and the fix is unsafe.`,
    source: "https://kubernetes.io/docs/tasks/configure-pod-container/configure-service-account/",
  },
  seccomp: {
    description: "A seccomp profile that is set with an annotation.",
    details: "From 1.27 the pod runs without that profile. The fix sets `securityContext.seccompProfile`.",
    source: "https://kubernetes.io/docs/tutorials/security/seccomp/",
    cures: ['non-functional in v…+; use the "seccompProfile" field instead'],
  },
  apparmor: {
    description: "An AppArmor profile that is set with an annotation, which is deprecated since 1.30.",
    details: "The fix sets the container's `securityContext.appArmorProfile`.",
    source: "https://kubernetes.io/docs/tutorials/security/apparmor/",
    cures: ['use the "appArmorProfile" field instead'],
  },
  "pod-annotation": {
    description:
      "An annotation for critical pods, sysctls, init containers, tolerations or affinity, which no longer has any effect.",
    details: "The fix moves the setting to its field in the pod spec, where it takes effect again.",
    source: `${LABELS}#scheduler-alpha-kubernetes-io-critical-pod-deprecated`,
    cures: ['non-functional in v…+; use the "…" field instead'],
  },
  "node-label": {
    description: "A deprecated node label in a selector, an affinity or a topology key.",
    details: `These are \`beta.kubernetes.io/os\`, \`/arch\` and \`/instance-type\`, \`failure-domain.beta.kubernetes.io/zone\` and
\`/region\`, and \`node-role.kubernetes.io/master\`. Check that the nodes have the new label before you apply the fix. The
cluster may refuse a change to the node affinity of an existing PersistentVolume.`,
    source: `${LABELS}#beta-kubernetes-io-arch-deprecated`,
    cures: ['deprecated since v…; use "…" instead', 'use "node-role.kubernetes.io/control-plane" instead'],
  },
  "master-toleration": {
    description:
      "A pod that tolerates the taint `node-role.kubernetes.io/master`, and not `node-role.kubernetes.io/control-plane`.",
    details: "The fix adds the new toleration. The old one stays, since upgraded nodes may still have the old taint.",
    source: `${LABELS}#node-role-kubernetes-io-master-taint`,
    cures: ["untolerated taint {node-role.kubernetes.io/control-plane"],
  },
  "ingress-class": {
    description: "The annotation `kubernetes.io/ingress.class` on an Ingress.",
    details: `The fix sets \`spec.ingressClassName\`. That must name an IngressClass object, which the annotation did not need.
GKE's classes are left alone, since its controller reads only the annotation.`,
    source: "https://kubernetes.io/docs/concepts/services-networking/ingress/#deprecated-annotation",
    cures: [
      'annotation "kubernetes.io/ingress.class" is deprecated',
      "must match `ingressClassName` when both are specified",
    ],
  },
  topology: {
    description:
      "The old names for topology-aware routing on a Service: the annotation `topology-aware-hints`, and `PreferClose`.",
    details:
      "They become `service.kubernetes.io/topology-mode` and `PreferSameZone`, which an older kube-proxy does not know.",
    source: "https://kubernetes.io/docs/concepts/services-networking/topology-aware-routing/",
    cures: ["annotation service.kubernetes.io/topology-aware-hints is deprecated"],
  },
  "unready-endpoints": {
    description: "The annotation `service.alpha.kubernetes.io/tolerate-unready-endpoints` on a Service.",
    details: "It has had no effect since 1.24. The fix sets `spec.publishNotReadyAddresses`.",
    source: `${LABELS}#service-alpha-kubernetes-io-tolerate-unready-endpoints-deprecated`,
  },
  "service-address": {
    description: "`loadBalancerIP` or `externalIPs` on a Service.",
    details: "Both still work. What replaces them depends on the load balancer, so there is no fix.",
    source: "https://kubernetes.io/docs/concepts/services-networking/service/#loadbalancer",
    severity: "note",
  },
  "storage-annotation": {
    description: "A beta annotation for a storage class, the default class or mount options.",
    details:
      "The cluster may refuse a change to the class of an existing claim, or to the claim templates of a StatefulSet.",
    source: `${LABELS}#volume-beta-kubernetes-io-storage-class-deprecated`,
    cures: ['deprecated since v1.8; use "storageClassName" attribute instead'],
  },
  "mountable-secrets": {
    description: "The annotation `kubernetes.io/enforce-mountable-secrets` on a ServiceAccount, deprecated since 1.32.",
    details: "There is no fix. Keep Secrets apart with separate namespaces.",
    source: `${LABELS}#enforce-mountable-secrets`,
    cures: ["kubernetes.io/enforce-mountable-secrets]: deprecated in v1.32+"],
  },
  "volume-type": {
    description: "A volume type or provisioner that is deprecated, or that nodes can no longer mount.",
    details: `These are \`cephfs\`, \`rbd\`, \`glusterfs\`, \`flocker\`, \`quobyte\`, \`storageos\`, \`scaleIO\`,
\`photonPersistentDisk\`, \`gitRepo\` and \`flexVolume\`. The server accepts them all. One that the target's nodes cannot mount
is an error. There is no fix. Kubelets have \`gitRepo\` off by default since 1.33.`,
    source: "https://kubernetes.io/docs/concepts/storage/volumes/#volume-types",
    cures: ["deprecated in v…, non-functional in v…", "no volume plugin matched"],
  },
  "gpu-resource": {
    description: "A container that asks for `alpha.kubernetes.io/nvidia-gpu`, which no node has offered since 1.11.",
    details: "The fix asks for `nvidia.com/gpu`. The nodes need NVIDIA's device plugin to offer that.",
    source: "https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/",
    cures: ["Insufficient alpha.kubernetes.io/nvidia-gpu"],
  },
  "docker-socket": {
    description: "A pod that mounts Docker's socket from its node.",
    details: "Since 1.24, a node has that socket only if Docker was installed on it separately. There is no fix.",
    source:
      "https://kubernetes.io/docs/tasks/administer-cluster/migrating-from-dockershim/check-if-dockershim-removal-affects-you/",
    severity: "note",
    cures: ["hostPath type check failed: /var/run/docker.sock is not a socket file"],
  },
} satisfies Record<string, Check>;

export type CheckName = keyof typeof checks;
