import type { Context, Resource } from "../../src/plugin/index.ts";
import { PackMigration } from "../shared/pack-migration.ts";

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
  const annotations = resource.at("metadata", "annotations");
  if (!annotations.isMap) return;
  const migration = new PackMigration(resource, context);
  for (const annotation of annotations.entries()) {
    const key = String(annotation.key);
    if (!key.startsWith(OLD_PREFIX)) continue;
    const name = key.slice(OLD_PREFIX.length);
    const successor = RENAMED.get(name);
    // With both spellings the object serves old and new releases alike.
    if (successor && !annotations.at(successor).exists) migration.move(annotation, [successor]);
    if (WITHDRAWN.has(name)) migration.dropUsed(annotation, "so the issuer's solvers must choose the challenge");
  }
  migration.report();
}
