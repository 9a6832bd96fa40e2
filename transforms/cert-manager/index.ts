import {
  type Context,
  defineTransform,
  Migration,
  type MigrationGoal,
  Operator,
  type Resource,
} from "../../src/plugin/index.ts";
import { grantRenamedGroup, isRole } from "../shared/renamed-group.ts";
import { ANNOTATED_KINDS, migrateAnnotations, oldAnnotations } from "./annotations.ts";
import { migrateCertificate } from "./certificate.ts";
import { migrateIssuer, renameDnsProviders } from "./issuer.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { rules } from "./rules.ts";

const OLD_GROUP = "certmanager.k8s.io";
const GROUP = "cert-manager.io";
const ACME_GROUP = "acme.cert-manager.io";
const ACME_KINDS = new Set(["Challenge", "Order"]);

const KINDS = new Map<string, (migration: Migration) => void>([
  ["Certificate", migrateCertificate],
  ["CertificateRequest", migrateRequest],
  ["Challenge", migrateChallenge],
  ["ClusterIssuer", migrateIssuer],
  ["Issuer", migrateIssuer],
  ["Order", migrateRequest],
]);

const operator = new Operator({
  name: "cert-manager",
  release: "1.21",
  reference: "https://cert-manager.io/docs/reference/api-docs/",
  outline,
  rules,
});

export default defineTransform({
  name: "cert-manager",
  description: "Move cert-manager's resources, annotations and RBAC rules to cert-manager.io/v1.",
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition"],
  concerns: (apiVersion, kind) => isRole(apiVersion, kind) || ANNOTATED_KINDS.has(kind) || isOwn(apiVersion),
  isOld(resource) {
    const { apiVersion = "", kind = "" } = resource;
    return ANNOTATED_KINDS.has(kind)
      ? oldAnnotations(resource).length > 0
      : isOwn(apiVersion) && !apiVersion.endsWith("/v1");
  },
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    if (isRole(apiVersion, kind)) return grantRenamedGroup(resource, context, OLD_GROUP, groupsOf);
    if (ANNOTATED_KINDS.has(kind)) return migrateAnnotated(resource, context);
    if (!isOwn(apiVersion)) return;

    const migration = new Migration(resource, context, goalOf(apiVersion, kind));
    if (ACME_KINDS.has(kind) && apiVersion.startsWith(OLD_GROUP)) {
      migration.block(`cert-manager makes each ${kind} itself, so delete this one.`, resource.at("kind"));
    }
    const issuerGroup = resource.at("spec", "issuerRef", "group");
    if (issuerGroup.string === OLD_GROUP) {
      migration.change(issuerGroup, `set issuerRef.group to ${GROUP}`, issuerGroup.set(GROUP));
    }
    KINDS.get(kind)?.(migration);
    operator.report(migration);
  },
});

/** Every release since 0.11 reads the new annotations, so only a CRD of the old group holds them back. */
function migrateAnnotated(resource: Resource, context: Context): void {
  const [first] = oldAnnotations(resource);
  if (!first) return;
  const current = { apiVersion: `${GROUP}/v1`, kind: "Certificate" };
  const old = { apiVersion: `${OLD_GROUP}/v1alpha1`, kind: "Certificate" };
  const isTooOld = operator.oldDefinition(context, current, old)?.at("spec", "group").string === OLD_GROUP;
  if (isTooOld) operator.holdsBack(first.annotation, context, current, old);
  else migrateAnnotations(resource, context);
}

function isOwn(apiVersion: string): boolean {
  return [OLD_GROUP, GROUP, ACME_GROUP].some((group) => apiVersion === group || apiVersion.startsWith(`${group}/`));
}

function goalOf(apiVersion: string, kind: string): MigrationGoal {
  const to = `${ACME_KINDS.has(kind) ? ACME_GROUP : GROUP}/v1`;
  const isOld = KINDS.has(kind) && apiVersion !== to && /\/v1(alpha[123]|beta1)?$/.test(apiVersion);
  if (!isOld) return { cause: `This ${kind} has fields from before ${to}.`, check: "old-field" };
  const cause = `${apiVersion} was removed in cert-manager ${apiVersion.startsWith(OLD_GROUP) ? "0.11" : "1.6"}.`;
  return { cause, to, check: "version" };
}

function groupsOf(resource: string): string[] {
  if (resource.startsWith("*")) return [GROUP, ACME_GROUP];
  return /^(orders|challenges)\b/.test(resource) ? [ACME_GROUP] : [GROUP];
}

function migrateRequest(migration: Migration): void {
  const spec = migration.resource.at("spec");
  migration.moveTo(spec.at("csr"), spec.at("request"));
}

function migrateChallenge(migration: Migration): void {
  const spec = migration.resource.at("spec");
  migration.moveTo(spec.at("authzURL"), spec.at("authorizationURL"));
  const type = spec.at("type");
  if (type.string === "http-01" || type.string === "dns-01") {
    migration.change(type, "write spec.type in upper case", type.set(type.string.toUpperCase()));
  }
  renameDnsProviders(migration, spec.at("solver", "dns01"));
}
