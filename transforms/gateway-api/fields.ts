import type { Migration } from "../../src/plugin/index.ts";
import { reaches } from "../shared/releases.ts";

export function migrateFields(migration: Migration, release: string): void {
  const { resource } = migration;
  switch (resource.kind) {
    case "BackendTLSPolicy":
      if (resource.apiVersion?.endsWith("/v1alpha2")) migrateBackendTlsPolicy(migration);
      break;
    case "Gateway":
      if (reaches(release, "1.4")) migrateGatewayTls(migration);
      break;
    case "HTTPRoute":
    case "GRPCRoute":
      if (reaches(release, "1.6")) removeIdleTimeout(migration);
      break;
    case "ReferencePolicy":
      if (migration.goal.to)
        migration.change(
          resource.at("kind"),
          "change the kind to ReferenceGrant",
          resource.at("kind").set("ReferenceGrant"),
        );
      break;
    case "TLSRoute":
      if (migration.goal.to) requireHostnames(migration);
      requireOneRule(migration);
      break;
    case "TCPRoute":
    case "UDPRoute":
      requireOneRule(migration);
  }
}

function migrateBackendTlsPolicy(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  const target = spec.at("targetRef");
  if (migration.has(target)) {
    const targets = spec.at("targetRefs");
    const namespace = target.at("namespace");
    if (migration.has(namespace)) {
      if (namespace.value === resource.built.at("metadata", "namespace").value) migration.remove(namespace);
      else migration.block("A policy must now be in the same namespace as its target. Move it there.", namespace);
    }
    if (targets.exists) migration.block("Both targetRef and targetRefs are set. Keep only targetRefs.", target);
    if (resource.partial && !["group", "kind", "name"].every((key) => target.at(key).exists)) {
      migration.block(
        "targetRef becomes a list, which a patch replaces whole. Give it its group, kind and name.",
        target,
      );
    }
    migration.change(target, "make targetRef an item of targetRefs", target.moveTo(targets.at(0)));
  }
  migration.moveTo(spec.at("tls", "caCertRefs"), spec.at("tls", "caCertificateRefs"), {
    step: "rename caCertRefs to caCertificateRefs",
  });
  migration.moveTo(spec.at("tls", "wellKnownCACerts"), spec.at("tls", "wellKnownCACertificates"), {
    step: "rename wellKnownCACerts to wellKnownCACertificates",
  });
  migration.moveTo(spec.at("tls"), spec.at("validation"));
}

/** These fields were taken out of every version, so a move adds no risk where a template hides them. */
function migrateGatewayTls(migration: Migration): void {
  const spec = migration.resource.at("spec");
  if (spec.at("backendTLS").exists) {
    migration.moveTo(spec.at("backendTLS"), spec.at("tls", "backend"));
    if (!migration.goal.to)
      migration.risk("The Gateway then presents this client certificate, which was being ignored.");
  }
  for (const listener of spec.at("listeners").items()) {
    const validation = listener.at("tls", "frontendValidation");
    if (!validation.exists) continue;
    migration.block(
      "Client certificates are now checked by port, not by listener. Move this to spec.tls.frontend.",
      validation,
    );
  }
}

/** This field too was taken out of every version. */
function removeIdleTimeout(migration: Migration): void {
  for (const rule of migration.resource.at("spec", "rules").items()) {
    const timeout = rule.at("sessionPersistence", "idleTimeout");
    if (!timeout.exists) continue;
    migration.remove(timeout, "remove idleTimeout");
    migration.risk("Idle sessions then last until absoluteTimeout.");
  }
}

function requireHostnames(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  const hostnames = resource.built.at("spec", "hostnames");
  if (resource.partial || hostnames.state === "unknown" || hostnames.items().length > 0) {
    const address = spec
      .at("hostnames")
      .items()
      .find(({ string }) => /^[\d.]+$/.test(string ?? ""));
    if (address) migration.block("In v1 a hostname cannot be an IP address. Use the name that clients send.", address);
    return;
  }
  migration.block("v1 requires spec.hostnames. List the names that this route serves.", spec.at("hostnames"));
}

function requireOneRule(migration: Migration): void {
  const [, second] = migration.members(migration.resource.at("spec", "rules"));
  if (second && migration.goal.to)
    migration.block("In v1 this route can have only one rule. Merge the backendRefs, or split the route.", second);
}
