import { defineTransform, Migration } from "../../src/plugin/index.ts";
import { toV1beta3 } from "./v1beta3.ts";
import { toV1beta4 } from "./v1beta4.ts";

const GROUP = "kubeadm.k8s.io/";

/** Oldest first. `step` changes the version before into this one. */
const VERSIONS = [
  { name: `${GROUP}v1beta1`, introduced: "1.13", deprecated: "1.17", removed: "1.22" },
  { name: `${GROUP}v1beta2`, introduced: "1.15", deprecated: "1.24", removed: "1.27" },
  { name: `${GROUP}v1beta3`, introduced: "1.22", deprecated: "1.31", removed: "1.37", step: toV1beta3 },
  { name: `${GROUP}v1beta4`, introduced: "1.31", step: toV1beta4 },
];

export default defineTransform({
  name: "kubeadm",
  description: "Move kubeadm's configuration to the newest version that the target's kubeadm reads.",
  checks: {
    version: {
      description: "Finds a kubeadm configuration whose version is deprecated or no longer read.",
      details: [
        "kubeadm reads `v1beta2` up to 1.26 and `v1beta3` up to 1.36. In `v1beta4`, extra arguments are a list of",
        "`name` and `value`, and the timeouts have moved to `timeouts` in the InitConfiguration and JoinConfiguration.",
        "The fix gives the same settings as `kubeadm config migrate`, but keeps comments and writes no defaults.",
        "",
        "While the target still reads the old version, this is a warning and the fix is unsafe, because an older kubeadm",
        "cannot read the result. Dropping kube-dns or the hyperkube image is always unsafe.",
      ].join("\n"),
      source: "https://kubernetes.io/docs/reference/config-api/kubeadm-config.v1beta4/",
      cures: [
        "your configuration file uses an old API spec: …",
        "your configuration file uses a deprecated API spec: …",
      ],
    },
  },
  gathers: (has) => (has("ClusterConfiguration") ? ["ClusterConfiguration", "InitConfiguration"] : []),
  concerns: (apiVersion) => apiVersion.startsWith(GROUP),
  resource(resource, context) {
    const { cluster } = context;
    const index = VERSIONS.findIndex(({ name }) => name === resource.apiVersion);
    const old = VERSIONS[index];
    if (!old?.deprecated || !cluster.atLeast(old.deprecated)) return;
    const later = VERSIONS.slice(index + 1).filter(({ introduced }) => cluster.atLeast(introduced));
    const newest = later.at(-1);
    if (!newest) return;

    const isRemoved = cluster.atLeast(old.removed);
    const finding = { check: "version", severity: isRemoved ? "error" : "warning" } as const;
    const cause = `kubeadm ${isRemoved ? "stopped" : "stops"} reading ${old.name} in ${old.removed}.`;
    if (resource.kind === "ClusterStatus" && later.some(({ step }) => step)) {
      context.report(
        resource.at("apiVersion"),
        `${cause} Later versions need no ClusterStatus, so delete it.`,
        finding,
      );
      return;
    }
    const migration = new Migration(resource, context, { ...finding, cause, to: newest.name });
    if (!isRemoved) migration.risk(`The result needs kubeadm ${newest.introduced} or later.`);
    for (const { step } of later) step?.(migration);
    migration.report();
  },
});
