import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Objects of \`kafka.strimzi.io\` at an alpha or beta version. Off until \`--with strimzi\`.`,
  why: `Strimzi 0.49 added \`v1\`, and 1.0 serves nothing else. Apply the result under 0.49 or later. This pack changes manifests only: Strimzi's own conversion tool upgrades the objects that the cluster has stored.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "A Strimzi object at `v1alpha1`, `v1beta1` or `v1beta2`.",
    details: `The object moves to \`v1\`, by the rules of Strimzi's conversion tool. Fields that Strimzi ignores, such as \`tlsSidecar\`, are removed.

| Kind | Before | In v1 |
| --- | --- | --- |
| Kafka | \`replicas\`, \`storage\` and \`resources\` of \`spec.kafka\` | in its KafkaNodePools |
| Kafka | \`reconciliationIntervalSeconds\` | \`reconciliationIntervalMs\` |
| Kafka | \`listeners\` as a map | a list |
| KafkaConnect, KafkaMirrorMaker2 | \`group.id\` and the storage topics in \`config\` | \`groupId\` and so on, with the old defaults written out |
| KafkaConnect, KafkaMirrorMaker2, KafkaBridge | no \`replicas\` | the old default |
| KafkaConnect, KafkaMirrorMaker2 | \`externalConfiguration.env\` | \`template.connectContainer.env\` |
| KafkaMirrorMaker2 | \`clusters\`, \`connectCluster\` | \`target\`, and each mirror's \`source\` |
| KafkaMirrorMaker2 | \`…BlacklistPattern\` | \`…ExcludePattern\` |
| KafkaConnector, KafkaMirrorMaker2 | \`pause\` | \`state\` |
| KafkaUser | \`operation\` | \`operations\` |

These fixes are unsafe:

- A Kafka without node pools gets one named \`kafka\`, so that its pods and volumes keep their names.
- A Kafka with ZooKeeper gets a pool of controllers in its place. That suits a new cluster. **A running cluster must first be migrated to KRaft under Strimzi 0.45.**
- A listener's \`oauth\` authentication and \`keycloak\` authorization become \`custom\`, with the trusted certificate mounted as a volume.
- The volumes of \`externalConfiguration\` move to the pod template, under \`/mnt/external-configuration\`. Paths in the \`config\` of Connect and of its connectors follow.
- Features that are gone are removed: \`jmxTrans\`, Jaeger tracing, storage \`overrides\`, the templates of a StatefulSet or a Deployment, and \`heartbeatConnector\`.
- \`spec.topicOperator\` moves into the Entity Operator, a bridge's \`enableMetrics\` becomes the Strimzi Metrics Reporter, and inline \`metrics\` move to a ConfigMap.

There is no fix for a client's \`oauth\` authentication, a listener's with a client secret or PLAIN, \`opa\` authorization, or \`secrets\` in custom authentication.`,
    source: "https://github.com/strimzi/strimzi-kafka-operator/tree/0.51.0/v1-api-conversion",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "kafka.strimzi.io/v1beta2"',
      'no matches for kind "…" in version "kafka.strimzi.io/v1beta1"',
      'no matches for kind "…" in version "kafka.strimzi.io/v1alpha1"',
    ],
  },
  "removed-kind": {
    description: "A KafkaMirrorMaker or a KafkaConnectS2I.",
    details: `There is no fix. MirrorMaker 2 names topics and keeps offsets differently, and Connect now builds its image from a list of plugins. It is only a warning if a CRD among the given files serves the object.`,
    source: "https://github.com/strimzi/strimzi-kafka-operator/blob/main/CHANGELOG.md",
    severity: "error",
    cures: ['no matches for kind "KafkaMirrorMaker" in version "…"'],
  },
};
