// kubernetes-external-secrets, which the operator replaced. It took its credentials from its own environment.
import type { Context, Resource } from "../../src/plugin/index.ts";

/** The store that replaces each `backendType`. */
const PROVIDERS = new Map([
  ["akeyless", "akeyless"],
  ["azureKeyVault", "azurekv"],
  ["gcpSecretsManager", "gcpsm"],
  ["ibmcloudSecretsManager", "ibm"],
  ["secretsManager", "aws, service SecretsManager"],
  ["systemManager", "aws, service ParameterStore"],
  ["vault", "vault"],
]);

export function isPredecessor(apiVersion: string, kind: string): boolean {
  return kind === "ExternalSecret" && apiVersion.startsWith("kubernetes-client.io/");
}

export function reportPredecessor(resource: Resource, { report }: Context): void {
  const backend = resource.at("spec", "backendType").string ?? resource.at("secretDescriptor", "backendType").string;
  const provider = PROVIDERS.get(backend ?? "");
  const store = provider ? `a SecretStore (provider ${provider})` : "a SecretStore";
  const message = `The External Secrets Operator does not read kubernetes-client.io. Write ${store} and an external-secrets.io/v1 ExternalSecret that names it.`;
  report(resource.at("apiVersion"), message, {
    check: "kubernetes-client",
    notes: [
      "The store needs the credentials, and often the address or region, that the old controller had in its environment.",
      "In each item of data, name becomes secretKey, and key and property move under remoteRef.",
    ],
  });
}
