import type { Context, Resource } from "../../src/plugin/index.ts";
import { annotationToField, isConditional, removeEntry, reportKey } from "./replace.ts";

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
      const message = `the cluster refuses a new Ingress whose ${ANNOTATION} and ingressClassName differ: keep one`;
      report(annotation, message, { severity: "error", at: "key" });
    } else if (!cluster.atLeast("1.26")) {
      const message = `${cluster.release} refuses a new Ingress with both ${ANNOTATION} and ingressClassName: remove the annotation`;
      report(annotation, message, { severity: "error", at: "key", unsafe: [removeEntry(annotation)] });
    }
    return;
  }

  if (GKE_CLASS.test(annotation.string ?? "")) return;
  const usable = annotation.state === "unknown" || OBJECT_NAME.test(annotation.string ?? "");
  const message = `${ANNOTATION} is deprecated: use spec.ingressClassName, which must name an IngressClass`;
  reportKey(context, annotation, message, annotationToField(annotation, field, usable ? annotation.value : undefined));
}
