// Ambassador 1 terminated TLS for any TLSContext with `hosts`. Emissary does so only for a Host that names a Secret.
import { type Context, Migration, nearest, type Resource, type Value } from "../../src/plugin/index.ts";
import { type Installation, newObject, severityOf, type Termination } from "./installation.ts";

export function addHosts(
  resource: Resource,
  context: Context,
  { id, hosts }: Installation,
  termination: Termination,
): void {
  const { entry, name, secret, redirectFrom } = termination;
  const isClaimed = (hostname: Value) =>
    hosts.some(
      ({ spec }) => (spec.at("hostname").value ?? "*") === hostname || spec.at("tlsContext", "name").value === name,
    );
  const unclaimed = termination.hosts.filter((hostname) => !isClaimed(hostname));
  if (unclaimed.length === 0) return;
  const migration = new Migration(resource, context, {
    cause: "Emissary 2 and later terminate TLS only for a Host, and these TLS settings have none.",
    check: "tls-host",
    severity: severityOf(entry),
  });
  if (!isPlainSecret(secret) || typeof name !== "string") {
    migration.block("Write a Host for each name, with the certificate's Secret in tlsSecret.");
  } else {
    const requestPolicy = { insecure: { action: redirectFrom === undefined ? "Reject" : "Redirect" } };
    for (const [index, hostname] of unclaimed.entries()) {
      const spec = {
        hostname,
        acmeProvider: { authority: "none" },
        tlsSecret: { name: secret },
        tlsContext: { name },
        requestPolicy,
      };
      const object = newObject("Host", unclaimed.length > 1 ? `${name}-${index + 1}` : name, entry, id, spec);
      migration.change(resource.at("apiVersion"), "add a Host for each name", resource.addObject(object));
    }
    migration.risk("If another repository holds those Hosts, do not add these.");
  }
  migration.report();
}

/** In Ambassador 1, a Host without a certificate used the TLSContext that listed its hostname. */
export function linkContext(host: Resource, context: Context, { terminations }: Installation): void {
  const spec = host.at("spec");
  if (host.built.at("spec", "tlsSecret").state !== "absent") return;
  const hostname = spec.at("hostname").value ?? "*";
  const matching = terminations.filter(({ hosts }) => hosts.includes(hostname));
  const [owner] = nearest(
    host,
    matching.map(({ entry }) => entry.owner),
  );
  const termination = matching.find(({ entry }) => entry.owner === owner);
  if (!termination) return;
  const { entry, name, secret } = termination;
  const cause =
    "Emissary 2 and later do not find a Host's TLSContext by its hostname, so this Host has no certificate.";
  const migration = new Migration(host, context, { cause, check: "tls-host", severity: severityOf(entry) });
  if (
    !isPlainSecret(secret) ||
    entry.namespace !== host.at("metadata", "namespace").value ||
    spec.at("tlsContext").exists
  ) {
    migration.block("Name the certificate's Secret in tlsSecret.");
  } else {
    migration.change(
      spec,
      "add tlsSecret and tlsContext",
      spec.at("tlsSecret").set({ name: secret }),
      spec.at("tlsContext").set({ name }),
    );
    migration.risk("Check that the Secret is in this Host's namespace.");
  }
  migration.report();
}

/** Ambassador read `name.namespace` as a Secret of another namespace. */
function isPlainSecret(secret: Value | undefined): secret is string {
  return typeof secret === "string" && !secret.includes(".");
}
