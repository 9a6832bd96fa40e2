import type { Field, Migration } from "../../src/plugin/index.ts";

const DNS_PROVIDERS = [
  ["acmedns", "acmeDNS"],
  ["azuredns", "azureDNS"],
  ["clouddns", "cloudDNS"],
] as const;

export function migrateIssuer(migration: Migration): void {
  const acme = migration.resource.at("spec", "acme");
  if (!migration.has(acme)) return;
  for (const solver of migration.members(acme.at("solvers"))) renameDnsProviders(migration, solver.at("dns01"));
  if (acme.at("http01").exists || acme.at("dns01").exists) makeSolver(migration, acme);
  else if (acme.opaque) migration.unseen(acme);
}

export function renameDnsProviders(migration: Migration, dns01: Field): void {
  for (const [old, name] of DNS_PROVIDERS)
    migration.moveTo(dns01.at(old), dns01.at(name), { step: `rename ${old} to ${name}` });
}

/** Before solvers, an issuer listed its mechanisms and each Certificate chose one. So only a lone one converts. */
function makeSolver(migration: Migration, acme: Field): void {
  const http01 = acme.at("http01");
  const dns01 = acme.at("dns01");
  const solvers = acme.at("solvers");
  if (solvers.exists) {
    for (const old of [http01, dns01]) migration.remove(old);
    migration.risk("Check that the solvers cover every Certificate that used the removed settings.");
    return;
  }

  const providers = dns01.at("providers");
  const [provider, ...others] = providers.items();
  const unseen = [http01, dns01, providers].some((field) => field.opaque || field.fragments().length > 0);
  const hasOtherKeys = dns01.entries().some(({ key }) => key !== "providers");
  if (
    unseen ||
    hasOtherKeys ||
    migration.resource.partial ||
    others.length > 0 ||
    http01.exists === (provider !== undefined)
  ) {
    const reason =
      "Certificates no longer choose a challenge. List each under acme.solvers, with a selector for its domains.";
    migration.block(reason, dns01.exists ? dns01 : http01);
  } else if (provider) {
    renameDnsProviders(migration, provider);
    const name = provider.at("name");
    migration.change(
      dns01,
      "make the DNS provider a solver",
      ...(name.exists ? [name.remove()] : []),
      provider.moveTo(solvers.at(0, "dns01")),
      dns01.remove(),
    );
    migration.risk("The DNS provider becomes a solver for every Certificate of this issuer.");
  } else {
    const ingress = http01.isMap ? (http01.value ?? {}) : {};
    migration.change(http01, "make http01 a solver", http01.set([{ http01: { ingress } }]), http01.rename("solvers"));
    if (dns01.exists) migration.remove(dns01);
    migration.risk("Give the new http01 solver the ingress class or name that the Certificates had under acme.config.");
  }
}
