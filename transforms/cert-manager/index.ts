import { defineTransform } from "../../src/plugin/index.ts";
import { PackMigration, type VersionChange } from "../shared/pack-migration.ts";
import { grantRenamedGroup } from "../shared/renamed-group.ts";
import { ANNOTATED_KINDS, migrateAnnotations } from "./annotations.ts";
import { migrateCertificate } from "./certificate.ts";
import { migrateIssuer, renameDnsProviders } from "./issuer.ts";
import { page } from "./page.ts";

const OLD_GROUP = "certmanager.k8s.io";
const GROUP = "cert-manager.io";
const ACME_GROUP = "acme.cert-manager.io";

const KINDS = new Map<string, (migration: PackMigration) => void>([
  ["Certificate", migrateCertificate],
  ["CertificateRequest", migrateRequest],
  ["Challenge", migrateChallenge],
  ["ClusterIssuer", migrateIssuer],
  ["Issuer", migrateIssuer],
  ["Order", migrateRequest],
]);

export default defineTransform({
  name: "cert-manager",
  description: "Move cert-manager's resources, annotations and RBAC rules to cert-manager.io/v1.",
  page,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    if (kind === "Role" || kind === "ClusterRole") return grantRenamedGroup(resource, context, OLD_GROUP, groupsOf);
    if (ANNOTATED_KINDS.has(kind)) return migrateAnnotations(resource, context);
    const migrate = KINDS.get(kind);
    if (!migrate) return;
    const [group, version = ""] = apiVersion.split("/");
    if (group !== OLD_GROUP && group !== GROUP && group !== ACME_GROUP) return;
    if (!/^v1(alpha[123]|beta1)?$/.test(version)) return;

    const isAcme = kind === "Order" || kind === "Challenge";
    const to = `${isAcme ? ACME_GROUP : GROUP}/v1`;
    const cause = `was removed in cert-manager ${group === OLD_GROUP ? "0.11" : "1.6"}`;
    const change: VersionChange | undefined = apiVersion === to ? undefined : { to, cause, refused: true };
    const migration = new PackMigration(resource, context, change);
    if (isAcme && group === OLD_GROUP) {
      migration.block(resource.at("kind"), `cert-manager makes each ${kind} itself; delete this one`);
    }
    const issuerGroup = migration.spec.at("issuerRef", "group");
    if (issuerGroup.string === OLD_GROUP) {
      migration.change(issuerGroup, `issuerRef.group becomes ${GROUP}`, issuerGroup.set(GROUP));
    }
    migrate(migration);
    migration.report();
  },
});

function groupsOf(resource: string): string[] {
  if (resource.startsWith("*")) return [GROUP, ACME_GROUP];
  return /^(orders|challenges)\b/.test(resource) ? [ACME_GROUP] : [GROUP];
}

function migrateRequest(migration: PackMigration): void {
  migration.move(migration.spec.at("csr"), ["request"]);
}

function migrateChallenge(migration: PackMigration): void {
  const { spec } = migration;
  migration.move(spec.at("authzURL"), ["authorizationURL"]);
  const type = spec.at("type");
  if (type.string === "http-01" || type.string === "dns-01") {
    migration.change(type, "type is in upper case", type.set(type.string.toUpperCase()));
  }
  renameDnsProviders(migration, spec.at("solver", "dns01"));
}
