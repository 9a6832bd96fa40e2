import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";

const DNS_PROVIDERS = [
  ["acmedns", "acmeDNS"],
  ["azuredns", "azureDNS"],
  ["clouddns", "cloudDNS"],
] as const;

export function migrateIssuer(migration: PackMigration): void {
  const acme = migration.spec.at("acme");
  if (!migration.has(acme)) return;
  for (const solver of migration.members(acme.at("solvers"))) renameDnsProviders(migration, solver.at("dns01"));
  if (acme.at("http01").exists || acme.at("dns01").exists) makeSolver(migration, acme);
  else if (isOpaque(acme)) migration.unseen(acme);
}

export function renameDnsProviders(migration: PackMigration, dns01: Field): void {
  for (const [old, name] of DNS_PROVIDERS) migration.move(dns01.at(old), [name]);
}

/** Before solvers, an issuer listed its mechanisms and each Certificate chose one. So only a lone one converts. */
function makeSolver(migration: PackMigration, acme: Field): void {
  const http01 = acme.at("http01");
  const dns01 = acme.at("dns01");
  const solvers = acme.at("solvers");
  if (solvers.exists) {
    for (const old of [http01, dns01]) migration.dropUsed(old, "so solvers must cover the Certificates that chose it");
    return;
  }

  const providers = dns01.at("providers");
  const [provider, ...others] = providers.items();
  const unseen = [http01, dns01, providers].some((field) => isOpaque(field) || field.fragments().length > 0);
  if (unseen || migration.resource.partial || others.length > 0 || http01.exists === (provider !== undefined)) {
    const message =
      "Certificates no longer choose a challenge; list each under solvers, with a selector for its domains";
    migration.block(dns01.exists ? dns01 : http01, message);
  } else if (provider) {
    renameDnsProviders(migration, provider);
    const name = provider.at("name");
    migration.change(
      dns01,
      "the DNS provider becomes a solver",
      ...(name.exists ? [name.remove()] : []),
      provider.moveTo(solvers.at(0, "dns01")),
      dns01.remove(),
    );
    migration.risk(dns01, "that solver takes every Certificate of this issuer");
  } else {
    const ingress = http01.isMap ? (http01.value ?? {}) : {};
    migration.change(
      http01,
      "http01 becomes a solver",
      http01.set([{ http01: { ingress } }]),
      http01.rename("solvers"),
    );
    if (dns01.exists) migration.dropUnused(dns01);
    migration.risk(http01, "give that solver the ingress class or name that its Certificates had under acme.config");
  }
}
