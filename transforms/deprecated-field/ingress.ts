import type { Context, Resource } from "../../src/plugin/index.ts";
import { annotationToField, isConditional, removeEntry, reportKey } from "./replace.ts";

const check = "ingress-class";
const ANNOTATION = "kubernetes.io/ingress.class";
/** GKE's controller reads only the annotation. */
const GKE_CLASS = /^gce(-|$)/;
const OBJECT_NAME = /^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/;

export function checkIngressClass(ingress: Resource, context: Context): void {
  const { cluster, report } = context;
  const annotation = ingress.at("metadata", "annotations", ANNOTATION);
  if (!annotation.exists || !cluster.atLeast("1.18")) return;
  const field = ingress.at("spec", "ingressClassName");

  if (field.exists && field.state !== "absent") {
    const { string: name } = annotation;
    if (name === undefined || field.string === undefined || isConditional(annotation) || isConditional(field)) return;
    if (name !== field.string) {
      const message = `The cluster refuses a new Ingress whose ${ANNOTATION} annotation and ingressClassName differ. Keep one of them.`;
      report(annotation, message, { check, severity: "error", at: "key" });
    } else if (!cluster.atLeast("1.27")) {
      const message = `Kubernetes ${cluster.release} refuses a new Ingress that has both ${ANNOTATION} and ingressClassName. Remove the annotation.`;
      report(annotation, message, { check, severity: "error", at: "key", unsafe: [removeEntry(annotation)] });
    }
    return;
  }

  if (GKE_CLASS.test(annotation.string ?? "")) return;
  const usable = annotation.state === "unknown" || OBJECT_NAME.test(annotation.string ?? "");
  const message = `The annotation ${ANNOTATION} is deprecated. Use spec.ingressClassName, which must name an IngressClass.`;
  reportKey(
    context,
    check,
    annotation,
    message,
    annotationToField(annotation, field, usable ? annotation.value : undefined),
  );
}
