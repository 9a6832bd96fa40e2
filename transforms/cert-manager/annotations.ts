import { type Context, type Field, Migration, type Resource } from "../../src/plugin/index.ts";
import { annotationsOf } from "../shared/values.ts";

const OLD_PREFIX = "certmanager.k8s.io/";

/** The kinds whose annotations cert-manager acts on. */
export const ANNOTATED_KINDS = new Set([
  "APIService",
  "CustomResourceDefinition",
  "Ingress",
  "MutatingWebhookConfiguration",
  "Secret",
  "ValidatingWebhookConfiguration",
]);

const RENAMED = new Map([
  ["acme-http01-edit-in-place", "acme.cert-manager.io/http01-edit-in-place"],
  ["acme-http01-ingress-class", "acme.cert-manager.io/http01-ingress-class"],
  ["allow-direct-injection", "cert-manager.io/allow-direct-injection"],
  ["cluster-issuer", "cert-manager.io/cluster-issuer"],
  ["inject-apiserver-ca", "cert-manager.io/inject-apiserver-ca"],
  ["inject-ca-from", "cert-manager.io/inject-ca-from"],
  ["inject-ca-from-secret", "cert-manager.io/inject-ca-from-secret"],
  ["issuer", "cert-manager.io/issuer"],
]);

const WITHDRAWN = new Set(["acme-challenge-type", "acme-dns01-provider"]);

export function migrateAnnotations(resource: Resource, context: Context): void {
  const cause = `cert-manager has ignored ${OLD_PREFIX} annotations since 0.11.`;
  const migration = new Migration(resource, context, { cause, check: "annotation" });
  for (const { annotation, successor } of oldAnnotations(resource)) {
    if (successor) {
      migration.change(annotation, `use ${successor}`, annotation.rename(successor));
    } else {
      migration.change(annotation, `remove ${annotation.key}`, annotation.remove());
      migration.risk("The issuer's solvers now choose the challenge, so check that they choose the same one.");
    }
  }
  migration.report();
}

export function oldAnnotations(resource: Resource): { annotation: Field; successor: string | undefined }[] {
  if (!Object.keys(annotationsOf(resource.value)).some((key) => key.startsWith(OLD_PREFIX))) return [];
  const annotations = resource.at("metadata", "annotations");
  return annotations.entries().flatMap((annotation) => {
    const key = String(annotation.key);
    if (!key.startsWith(OLD_PREFIX)) return [];
    const name = key.slice(OLD_PREFIX.length);
    const successor = RENAMED.get(name);
    // With both spellings the object serves old and new releases alike.
    const isOld = successor ? !annotations.at(successor).exists : WITHDRAWN.has(name);
    return isOld ? [{ annotation, successor }] : [];
  });
}
