import { defineTransform } from "../../src/plugin/index.ts";
import { isBuiltIn } from "../shared/references.ts";
import { checkIngressClass } from "./ingress.ts";
import { checkDockerSocket, checkGpuResource } from "./node-features.ts";
import { checkNodeLabels, checkPodPlacement } from "./node-labels.ts";
import { checks, page } from "./page.ts";
import { checkPodAnnotations } from "./pod-annotations.ts";
import { checkService } from "./service.ts";
import { checkServiceAccount, checkServiceAccountAlias } from "./service-account.ts";
import { checkStorage, checkVolumeSource } from "./storage.ts";

/** The most common kinds that have no deprecated field. */
const UNCONCERNED = /^(ConfigMap|Secret|Namespace|CustomResourceDefinition|(Cluster)?Role(Binding)?)$/;

export default defineTransform({
  name: "deprecated-field",
  description: "Replace deprecated labels, annotations and fields, and point out volume types that are gone.",
  page,
  checks,
  concerns: (_, kind, cluster) => cluster.apis(kind).length > 0 && !UNCONCERNED.test(kind),
  resource(resource, context) {
    if (!isBuiltIn(resource, context.cluster)) return;
    const pod = resource.podSpec();
    if (pod) {
      checkServiceAccountAlias(pod, resource, context);
      checkPodAnnotations(pod, resource, context);
      checkPodPlacement(pod, context);
      checkGpuResource(resource, context);
      for (const volume of pod.at("volumes").items()) {
        checkVolumeSource(volume, context);
        checkDockerSocket(volume, context);
      }
    }
    if (resource.kind === "Service") checkService(resource, context);
    if (resource.kind === "ServiceAccount") checkServiceAccount(resource, context);
    if (resource.kind === "Ingress") checkIngressClass(resource, context);
    checkStorage(resource, context);
    checkNodeLabels(resource, context);
  },
});
