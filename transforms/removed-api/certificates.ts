import type { Field } from "../../src/plugin/index.ts";
import { schemaAt } from "../shared/paths.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isEmpty } from "./fields.ts";

const OLD_USAGES = ["digital signature", "key encipherment"];

export function migrateSigningRequest(migration: ApiMigration): void {
  const { resource, to } = migration;
  if (to.version !== "v1" || resource.partial) return;
  const spec = resource.at("spec");
  migrateUsages(migration, spec.at("usages"));

  const signer = spec.at("signerName");
  if (!isEmpty(migration.built(signer)) && signer.string !== "kubernetes.io/legacy-unknown") return;
  const name = nearestSigner(spec);
  migration.change(signer, `set signerName to ${name}`, signer.set(name));
  migration.risk("Check that this is the right signer, since each one signs only certain subjects and usages.");
}

function migrateUsages(migration: ApiMigration, usages: Field): void {
  if (isEmpty(migration.built(usages)))
    migration.change(usages, "write out the old default usages", usages.set(OLD_USAGES));
  const { to, context } = migration;
  const known = schemaAt(context.cluster.schema(to.apiVersion, to.kind), ["spec", "usages", 0])?.enum;
  const seen = new Set<string>();
  for (const usage of usages.items()) {
    if (usage.string === undefined || usage.conditional) continue;
    if (seen.has(usage.string)) migration.remove(usage, "remove repeated usages");
    if (known?.includes(usage.string) === false && !migration.repairing) {
      migration.block(`Replace ${migration.name(usage)} with a usage that v1 knows, such as "client auth".`, usage);
    }
    seen.add(usage.string);
  }
}

function nearestSigner(spec: Field): string {
  if (
    spec
      .at("usages")
      .items()
      .some(({ string }) => string === "server auth")
  )
    return "kubernetes.io/kubelet-serving";
  return isForNode(spec.at("request").string ?? "")
    ? "kubernetes.io/kube-apiserver-client-kubelet"
    : "kubernetes.io/kube-apiserver-client";
}

/** The request is base64 around PEM around DER, in which the subject's names stand as plain text. */
function isForNode(request: string): boolean {
  const pem = Buffer.from(request, "base64").toString("latin1");
  return Buffer.from(pem.replace(/-----[A-Z ]+-----/g, ""), "base64").includes("system:nodes");
}

export function migratePodCertificateRequest(migration: ApiMigration): void {
  if (migration.to.version !== "v1") return;
  const key = migration.resource.at("spec", "pkixPublicKey");
  if (migration.has(key))
    migration.block("v1 has no pkixPublicKey or proofOfPossession, so let the kubelet make a new request.", key);
}
