import type { Migration } from "../../src/plugin/index.ts";

export function toV1beta3(migration: Migration): void {
  const { resource } = migration;
  if (resource.kind !== "ClusterConfiguration") return;

  const hyperkube = resource.at("useHyperKubeImage");
  if (hyperkube.state !== "absent" && hyperkube.exists && hyperkube.boolean !== false) {
    migration.risk("The hyperkube image is gone, so each component will run from its own image.");
  }
  migration.remove(hyperkube);

  const dns = resource.at("dns", "type");
  if (dns.text && dns.text !== "CoreDNS")
    migration.risk("kubeadm can no longer install kube-dns, and installs CoreDNS.");
  const isAlone = dns.exists && resource.at("dns").entries().length === 1;
  migration.remove(isAlone ? resource.at("dns") : dns, "remove dns.type");
}
