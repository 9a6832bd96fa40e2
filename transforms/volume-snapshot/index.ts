import { defineTransform, Migration } from "../../src/plugin/index.ts";

const V1 = "snapshot.storage.k8s.io/v1";
const V1BETA1 = `${V1}beta1`;
const V1ALPHA1 = `${V1}alpha1`;

/** v1 wants exactly one of these in `spec.source`. v1beta1 took any number. */
const SOURCES = new Map([
  ["VolumeSnapshot", ["persistentVolumeClaimName", "volumeSnapshotContentName"]],
  ["VolumeSnapshotContent", ["volumeHandle", "snapshotHandle"]],
]);

export default defineTransform({
  name: "volume-snapshot",
  description: "Move volume snapshots, their contents and their classes to v1.",
  checks: {
    version: {
      description: "Finds a VolumeSnapshot, VolumeSnapshotContent or VolumeSnapshotClass that is not at `v1`.",
      details: [
        "These kinds come with the CSI snapshot controller. Its release 4.0, for Kubernetes 1.20, added `v1`, and since",
        "6.1 it serves nothing else. `v1beta1` has the same fields. `v1alpha1` has others, and gets no fix.",
        "",
        "The target does not tell which controller a cluster runs, so this is a warning, and the fix waits for",
        "`--with volume-snapshot` or `--unsafe`.",
      ].join("\n"),
      onRequest: "or-unsafe",
      source: "https://kubernetes.io/docs/concepts/storage/volume-snapshots/",
      cures: [`no matches for kind "VolumeSnapshot…" in version "${V1BETA1}"`],
    },
  },
  concerns: (apiVersion, _, cluster) => (apiVersion === V1BETA1 || apiVersion === V1ALPHA1) && cluster.atLeast("1.20"),
  resource(resource, context) {
    const cause = "Current snapshot controllers serve only v1.";
    if (resource.apiVersion === V1ALPHA1) {
      const remedy = `Write this object again for ${V1}, whose fields differ from those of v1alpha1.`;
      context.report(resource.at("apiVersion"), `${cause} ${remedy}`, { check: "version" });
      return;
    }
    const migration = new Migration(resource, context, { check: "version", cause, to: V1 });
    migration.note("That needs release 4.0 or later of the controller and its CRDs.");

    const source = migration.built(resource.at("spec", "source"));
    const keys = SOURCES.get(resource.kind ?? "") ?? [];
    const given = keys.map((key) => source.at(key)).filter((field) => field.state !== "absent");
    const hasBoth = given.length > 1 && given.every((field) => field.exists && !field.conditional);
    const hasNone = keys.length > 0 && given.length === 0 && !resource.partial && !resource.incomplete;
    if (hasBoth || hasNone) migration.block(`First give spec.source exactly one of ${keys.join(" and ")}.`);

    const reference = resource.at("spec", "volumeSnapshotRef", "apiVersion");
    if (reference.string === V1BETA1) migration.change(reference, "update volumeSnapshotRef", reference.set(V1));
    migration.report();
  },
});
