import type { Context, Edit, Field, Resource, Value } from "../../src/plugin/index.ts";
import { isValueMap } from "../shared/values.ts";
import { annotationToField, annotationToItems, isConditional, removeEntry, reportKey } from "./replace.ts";
import { checkProfileAnnotation } from "./security-profiles.ts";

interface DeadAnnotation {
  readonly since: string;
  readonly use: string;
  fix(annotation: Field, pod: Field, resource: Resource): Edit[] | undefined;
}

const SYSCTLS: DeadAnnotation = {
  since: "1.11",
  use: "securityContext.sysctls",
  fix: (annotation, pod) =>
    annotationToItems(annotation, pod.at("securityContext", "sysctls"), parseSysctls(annotation.string)),
};

const INIT_CONTAINERS: DeadAnnotation = {
  since: "1.8",
  use: "initContainers",
  fix: (annotation, pod) => annotationToField(annotation, pod.at("initContainers"), parseList(annotation.string)),
};

const DEAD = new Map<unknown, DeadAnnotation>([
  ["scheduler.alpha.kubernetes.io/critical-pod", { since: "1.16", use: "priorityClassName", fix: toPriorityClass }],
  ["security.alpha.kubernetes.io/sysctls", SYSCTLS],
  ["security.alpha.kubernetes.io/unsafe-sysctls", SYSCTLS],
  ["pod.alpha.kubernetes.io/init-containers", INIT_CONTAINERS],
  ["pod.beta.kubernetes.io/init-containers", INIT_CONTAINERS],
  [
    "scheduler.alpha.kubernetes.io/tolerations",
    {
      since: "1.6",
      use: "tolerations",
      fix: (annotation, pod) => annotationToItems(annotation, pod.at("tolerations"), parseList(annotation.string)),
    },
  ],
  [
    "scheduler.alpha.kubernetes.io/affinity",
    {
      since: "1.8",
      use: "affinity",
      fix(annotation, pod) {
        const affinity = parseJson(annotation.string);
        return annotationToField(annotation, pod.at("affinity"), isValueMap(affinity) ? affinity : undefined);
      },
    },
  ],
]);

export function checkPodAnnotations(pod: Field, resource: Resource, context: Context): void {
  for (const annotation of pod.parent?.at("metadata", "annotations").entries() ?? []) {
    // In a patch, a null deletes the annotation.
    if (annotation.state === "absent" && resource.partial) continue;
    const dead = DEAD.get(annotation.key);
    if (!dead) {
      checkProfileAnnotation(annotation, pod, resource, context);
      continue;
    }
    // A list in a patch would replace the list of its base.
    const edits = resource.partial ? undefined : dead.fix(annotation, pod, resource);
    reportKey(
      context,
      "pod-annotation",
      annotation,
      `The annotation ${annotation.key} has had no effect since ${dead.since}. Use ${dead.use} in the pod spec.`,
      edits,
    );
  }
}

function toPriorityClass(annotation: Field, pod: Field, resource: Resource): Edit[] | undefined {
  const field = pod.at("priorityClassName");
  if (field.string && !isConditional(field)) return [removeEntry(annotation)];
  // The annotation counted only in kube-system.
  if (resource.built.at("metadata", "namespace").string !== "kube-system") return undefined;
  const name = resource.kind === "DaemonSet" ? "system-node-critical" : "system-cluster-critical";
  return annotationToField(annotation, field, name);
}

function parseSysctls(text: string | undefined): Value[] | undefined {
  const pairs = text?.split(",").map((pair) => /^([^=]+)=(.*)$/.exec(pair.trim()));
  if (!pairs?.every((pair) => pair !== null)) return undefined;
  return pairs.map(([, name = "", value = ""]) => ({ name, value }));
}

function parseList(text: string | undefined): readonly Value[] | undefined {
  const list = parseJson(text);
  return Array.isArray(list) && list.every(isValueMap) ? list : undefined;
}

function parseJson(text: string | undefined): Value | undefined {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}
