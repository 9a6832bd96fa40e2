import { type PackMigration, reaches } from "../shared/pack-migration.ts";

export function migrateFields(migration: PackMigration, release: string): void {
  const { resource } = migration;
  switch (resource.kind) {
    case "BackendTLSPolicy":
      if (resource.apiVersion?.endsWith("/v1alpha2")) backendTlsPolicy(migration);
      break;
    case "Gateway":
      if (reaches(release, "1.4")) gatewayTls(migration);
      break;
    case "HTTPRoute":
    case "GRPCRoute":
      if (reaches(release, "1.6")) sessionPersistence(migration);
      break;
    case "ReferencePolicy":
      migration.change(resource.at("kind"), "the kind is ReferenceGrant", resource.at("kind").set("ReferenceGrant"));
      break;
    case "TLSRoute":
      requireHostnames(migration);
      requireOneRule(migration);
      break;
    case "TCPRoute":
    case "UDPRoute":
      requireOneRule(migration);
  }
}

function backendTlsPolicy(migration: PackMigration): void {
  const { spec, resource } = migration;
  const target = spec.at("targetRef");
  if (migration.has(target)) {
    const targets = spec.at("targetRefs");
    const namespace = target.at("namespace");
    if (migration.has(namespace)) {
      if (namespace.value === resource.built.at("metadata", "namespace").value) migration.dropUnused(namespace);
      else migration.block(namespace, "a target must be in the policy's own namespace; move the policy there");
    }
    if (targets.exists) migration.block(target, "both targetRef and targetRefs are set; keep only targetRefs");
    if (resource.partial && !["group", "kind", "name"].every((key) => target.at(key).exists)) {
      migration.block(target, "a patch replaces the whole list targetRefs; give targetRef its group, kind and name");
    }
    migration.change(target, "targetRef becomes the list targetRefs", target.moveTo(targets.at(0)));
  }
  migration.move(spec.at("tls", "caCertRefs"), ["caCertificateRefs"]);
  migration.move(spec.at("tls", "wellKnownCACerts"), ["wellKnownCACertificates"]);
  migration.move(spec.at("tls"), ["validation"]);
}

// The next two are experimental fields that a release took out of every version, so unseen ones are no new risk.

function gatewayTls(migration: PackMigration): void {
  const { spec } = migration;
  if (spec.at("backendTLS").exists) migration.move(spec.at("backendTLS"), ["tls", "backend"]);
  for (const listener of spec.at("listeners").items()) {
    const validation = listener.at("tls", "frontendValidation");
    if (!validation.exists) continue;
    migration.block(validation, "client certificates are now checked by port, not by listener; use spec.tls.frontend");
  }
}

function sessionPersistence(migration: PackMigration): void {
  for (const rule of migration.spec.at("rules").items()) {
    const timeout = rule.at("sessionPersistence", "idleTimeout");
    if (timeout.exists) migration.dropUsed(timeout, "so idle sessions last until absoluteTimeout");
  }
}

function requireHostnames(migration: PackMigration): void {
  const { resource, spec } = migration;
  const hostnames = resource.built.at("spec", "hostnames");
  if (resource.partial || hostnames.state === "unknown" || hostnames.items().length > 0) return;
  migration.block(spec.at("hostnames"), "hostnames is now required; list the names that this route serves");
}

function requireOneRule(migration: PackMigration): void {
  const [, second] = migration.members(migration.spec.at("rules"));
  if (second) migration.block(second, "a route now has one rule; merge the backendRefs, or split the route");
}
