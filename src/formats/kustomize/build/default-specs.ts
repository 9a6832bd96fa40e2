// The fields that Kustomize writes to by default. Some depend on the API version, so a migration can change them.
// https://github.com/kubernetes-sigs/kustomize/tree/master/api/internal/konfig/builtinpluginconsts
import { remembered } from "../../../text/remembered.ts";
import type { ConfiguredSpec, FieldSpec, SpecSection } from "../model.ts";

/** Types are spelt `group/Kind@version`, where each part may be left out. A path that ends in `!` is created. */
type Row = readonly [types: string, ...paths: string[]];

function specsOf([types, ...paths]: Row): FieldSpec[] {
  return types.split(" ").flatMap((type) => {
    const [, group = "", kind = "", version = ""] = /^(?:(.*)\/)?(\w*)(?:@(.*))?$/.exec(type) ?? [];
    return paths.map((path) => ({ group, version, kind, path: path.replace(/!$/, ""), create: path.endsWith("!") }));
  });
}

const POD = "spec/template/spec";
const CRON_POD = `spec/jobTemplate/${POD}`;
const RBAC = "rbac.authorization.k8s.io";
const BINDINGS = `${RBAC}/RoleBinding ${RBAC}/ClusterRoleBinding`;
const ADMISSION = "admissionregistration.k8s.io";

/** These fields of the pod spec of each kind. */
function inPods(kinds: string, ...fields: string[]): Row[] {
  const podSpecs: Record<string, string> = { Pod: "spec", PodTemplate: "template/spec", CronJob: CRON_POD };
  return kinds.split(" ").map((kind) => [kind, ...fields.map((field) => `${podSpecs[kind] ?? POD}/${field}`)]);
}

function inContainers(...fields: string[]): string[] {
  return fields.flatMap((field) => [`containers/${field}`, `initContainers/${field}`]);
}

function inTemplates(key: string, statefulSet: string): Row[] {
  return [
    ["", `metadata/${key}!`],
    [
      `ReplicationController@v1 Deployment ReplicaSet DaemonSet ${statefulSet} batch/Job`,
      `spec/template/metadata/${key}!`,
    ],
    ["batch/CronJob", `spec/jobTemplate/metadata/${key}!`, `spec/jobTemplate/spec/template/metadata/${key}!`],
  ];
}

const PLACEMENT_SELECTORS = [
  ...["podAffinity", "podAntiAffinity"].flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ]),
  "topologySpreadConstraints",
].map((term) => `${POD}/${term}/labelSelector/matchLabels`);
const CLAIM_LABELS: Row = ["apps/StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels!"];
const WORKLOADS = "Pod Deployment DaemonSet StatefulSet Job CronJob";

const SECTIONS: Record<Exclude<SpecSection, "nameReference">, readonly Row[]> = {
  labels: [],
  commonLabels: [
    ["Service@v1 ReplicationController@v1", "spec/selector!"],
    ["Deployment ReplicaSet DaemonSet apps/StatefulSet", "spec/selector/matchLabels!"],
    ["apps/Deployment apps/StatefulSet", ...PLACEMENT_SELECTORS],
    ["batch/Job policy/PodDisruptionBudget", "spec/selector/matchLabels"],
    ["batch/CronJob", "spec/jobTemplate/spec/selector/matchLabels"],
    [
      "networking.k8s.io/NetworkPolicy",
      ...["spec", "spec/ingress/from", "spec/egress/to"].map((parent) => `${parent}/podSelector/matchLabels`),
    ],
    ...inTemplates("labels", "apps/StatefulSet"),
    CLAIM_LABELS,
  ],
  templateLabels: [...inTemplates("labels", "apps/StatefulSet"), CLAIM_LABELS],
  volumeClaimTemplateLabels: [CLAIM_LABELS],
  commonAnnotations: inTemplates("annotations", "StatefulSet"),
  namePrefix: [["", "metadata/name"]],
  nameSuffix: [["", "metadata/name"]],
  namespace: [
    ["Namespace@v1", "metadata/name!"],
    ["apiregistration.k8s.io/APIService", "spec/service/namespace!"],
    ["apiextensions.k8s.io/CustomResourceDefinition", "spec/conversion/webhook/clientConfig/service/namespace"],
  ],
  replicas: [["Deployment ReplicationController ReplicaSet StatefulSet", "spec/replicas!"]],
  images: [["", "spec/volumes/image/reference", `${POD}/volumes/image/reference`]],
  varReference: [
    ...inPods(`${WORKLOADS} ReplicaSet`, ...inContainers("args", "command", "env/value", "volumeMounts/mountPath")),
    ...inPods("Pod Deployment DaemonSet ReplicaSet Job", "volumes/nfs/server"),
    ["Deployment", "spec/template/metadata/annotations"],
    ["Ingress", "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"],
    ["Service", "spec/ports/port", "spec/ports/targetPort"],
    ["StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server"],
    ["PersistentVolume", "spec/nfs/server"],
    ["", "metadata/labels", "metadata/annotations"],
  ],
};

const NGINX = "metadata/annotations/nginx.ingress.kubernetes.io\\/";

/** By the type of the object that the fields name. */
const NAME_REFERENCES: Record<string, readonly Row[]> = {
  "Deployment ReplicationController ReplicaSet StatefulSet": [["HorizontalPodAutoscaler", "spec/scaleTargetRef/name"]],
  "ConfigMap@v1": [
    ...inPods(
      `${WORKLOADS} ReplicaSet PodTemplate`,
      "volumes/configMap/name",
      "volumes/projected/sources/configMap/name",
      ...inContainers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"),
    ),
    ["Node", "spec/configSource/configMap"],
    ["Role ClusterRole", "rules/resourceNames"],
    ["Ingress", `${NGINX}fastcgi-params-configmap`],
  ],
  "Secret@v1": [
    ...inPods(
      `${WORKLOADS} ReplicaSet PodTemplate`,
      "volumes/secret/secretName",
      "volumes/projected/sources/secret/name",
      "imagePullSecrets/name",
      ...inContainers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"),
    ),
    [
      "Ingress",
      "spec/tls/secretName",
      "metadata/annotations/ingress.kubernetes.io\\/auth-secret",
      `${NGINX}auth-secret`,
      `${NGINX}auth-tls-secret`,
    ],
    ["ServiceAccount", "imagePullSecrets/name"],
    [
      "StorageClass",
      ...["secretName", "adminSecretName", "userSecretName", "secretRef"].map((key) => `parameters/${key}`),
    ],
    ["Role ClusterRole", "rules/resourceNames"],
    ["serving.knative.dev/Service@v1", `${POD}/containers/env/valueFrom/secretKeyRef/name`],
    ["PersistentVolume", "spec/azureFile/secretName"],
  ],
  "Service@v1": [
    ["apps/StatefulSet", "spec/serviceName"],
    [
      "Ingress",
      "spec/rules/http/paths/backend/serviceName",
      "spec/rules/http/paths/backend/service/name",
      "spec/backend/serviceName",
      "spec/defaultBackend/service/name",
    ],
    ["apiregistration.k8s.io/APIService", "spec/service/name"],
    [
      `${ADMISSION}/ValidatingWebhookConfiguration ${ADMISSION}/MutatingWebhookConfiguration`,
      "webhooks/clientConfig/service",
    ],
  ],
  [`${RBAC}/Role`]: [[`${RBAC}/RoleBinding`, "roleRef/name"]],
  [`${RBAC}/ClusterRole`]: [[BINDINGS, "roleRef/name"]],
  "ServiceAccount@v1": [[BINDINGS, "subjects"], ...inPods(`${WORKLOADS} ReplicationController`, "serviceAccountName")],
  "PersistentVolumeClaim@v1": inPods(`${WORKLOADS} ReplicationController`, "volumes/persistentVolumeClaim/claimName"),
  "PersistentVolume@v1": [
    ["PersistentVolumeClaim", "spec/volumeName"],
    ["ClusterRole", "rules/resourceNames"],
  ],
  "storage.k8s.io/StorageClass@v1": [
    ["PersistentVolume PersistentVolumeClaim", "spec/storageClassName"],
    ["StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"],
  ],
  "scheduling.k8s.io/PriorityClass@v1": inPods(`${WORKLOADS} ReplicationController`, "priorityClassName"),
  [`${ADMISSION}/ValidatingAdmissionPolicy`]: [[`${ADMISSION}/ValidatingAdmissionPolicyBinding`, "spec/policyName"]],
};

const expanded = new Map<SpecSection, ConfiguredSpec[]>();

export function defaultSpecs(section: SpecSection): readonly ConfiguredSpec[] {
  return remembered(expanded, section, () =>
    section === "nameReference"
      ? nameReferenceSpecs()
      : SECTIONS[section].flatMap(specsOf).map((spec) => ({ ...spec, section })),
  );
}

function nameReferenceSpecs(): ConfiguredSpec[] {
  return Object.entries(NAME_REFERENCES).flatMap(([types, rows]) =>
    specsOf([types, ""]).flatMap((referent) =>
      rows.flatMap(specsOf).map((spec): ConfiguredSpec => ({ ...spec, section: "nameReference", referent })),
    ),
  );
}
