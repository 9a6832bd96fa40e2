import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { annotationToField, renameEntry, reportKey } from "./replace.ts";

interface VolumeType {
  readonly deprecated: string;
  /** The first release that cannot mount it. The server still accepts the object. */
  readonly removed?: string;
  readonly provisioner?: string;
  readonly remedy?: string;
}

const VOLUME_TYPES = new Map<unknown, VolumeType>([
  ["photonPersistentDisk", { deprecated: "1.11", removed: "1.16", provisioner: "kubernetes.io/photon-pd" }],
  ["scaleIO", { deprecated: "1.16", removed: "1.22", provisioner: "kubernetes.io/scaleio" }],
  ["flocker", { deprecated: "1.22", removed: "1.25", provisioner: "kubernetes.io/flocker" }],
  ["storageos", { deprecated: "1.22", removed: "1.25", provisioner: "kubernetes.io/storageos" }],
  ["quobyte", { deprecated: "1.22", removed: "1.25", provisioner: "kubernetes.io/quobyte" }],
  ["glusterfs", { deprecated: "1.25", removed: "1.26", provisioner: "kubernetes.io/glusterfs" }],
  ["cephfs", { deprecated: "1.28", removed: "1.31", remedy: "Use the CSI driver cephfs.csi.ceph.com." }],
  [
    "rbd",
    {
      deprecated: "1.28",
      removed: "1.31",
      provisioner: "kubernetes.io/rbd",
      remedy: "Use the CSI driver rbd.csi.ceph.com.",
    },
  ],
  [
    "gitRepo",
    { deprecated: "1.11", removed: "1.33", remedy: "Clone the repository into an emptyDir from an init container." },
  ],
  ["flexVolume", { deprecated: "1.23" }],
]);

const DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class";

export function checkStorage(resource: Resource, context: Context): void {
  switch (resource.kind) {
    case "PersistentVolumeClaim":
      checkClassAnnotation(resource, context);
      break;
    case "StatefulSet":
      for (const claim of resource.at("spec", "volumeClaimTemplates").items()) checkClassAnnotation(claim, context);
      break;
    case "PersistentVolume":
      checkClassAnnotation(resource, context);
      checkMountOptions(resource, context);
      checkVolumeSource(resource.at("spec"), context);
      break;
    case "StorageClass":
      checkStorageClass(resource, context);
      break;
  }
}

/** `source` is a pod's volume or the spec of a PersistentVolume. */
export function checkVolumeSource(source: Field, context: Context): void {
  for (const entry of source.entries()) {
    const type = VOLUME_TYPES.get(entry.key);
    if (type && entry.state !== "absent") reportVolumeType(entry, `${entry.key} volumes`, type, context);
  }
}

function reportVolumeType(field: Field, subject: string, type: VolumeType, { cluster, report }: Context): void {
  const { deprecated, removed, remedy = "Use a CSI driver." } = type;
  // A template may offer the type as one choice among several.
  const isOffered = field.conditional || field.parent?.conditional;
  if (removed && cluster.atLeast(removed)) {
    const severity = isOffered ? "warning" : "error";
    report(field, `${subject} are accepted by the API, but nodes refuse to mount them since ${removed}. ${remedy}`, {
      check: "volume-type",
      severity,
      at: "key",
    });
  } else if (cluster.atLeast(deprecated) && !isOffered) {
    const end = removed ? `, and stop working in ${removed}` : "";
    report(field, `${subject} are deprecated since ${deprecated}${end}. ${remedy}`, {
      check: "volume-type",
      at: "key",
    });
  }
}

function checkClassAnnotation(object: Field, context: Context): void {
  const annotation = object.at("metadata", "annotations", "volume.beta.kubernetes.io/storage-class");
  if (!annotation.exists) return;
  const edits = annotationToField(annotation, object.at("spec", "storageClassName"), annotation.value ?? undefined);
  const message = `The annotation ${annotation.key} is deprecated. Use spec.storageClassName. The cluster may refuse this change to an existing object.`;
  reportKey(context, "storage-annotation", annotation, message, edits);
}

function checkMountOptions(volume: Resource, context: Context): void {
  const annotation = volume.at("metadata", "annotations", "volume.beta.kubernetes.io/mount-options");
  if (!annotation.exists) return;
  const options = annotation.string?.split(",").flatMap((option) => option.trim() || []);
  const edits = annotationToField(annotation, volume.at("spec", "mountOptions"), options);
  reportKey(
    context,
    "storage-annotation",
    annotation,
    `The annotation ${annotation.key} is deprecated. Use spec.mountOptions.`,
    edits,
  );
}

function checkStorageClass(storageClass: Resource, context: Context): void {
  const annotation = storageClass.at("metadata", "annotations", "storageclass.beta.kubernetes.io/is-default-class");
  if (annotation.exists) {
    const message = `The annotation ${annotation.key} is deprecated. Use ${DEFAULT_CLASS}.`;
    reportKey(context, "storage-annotation", annotation, message, renameEntry(annotation, DEFAULT_CLASS));
  }
  const provisioner = storageClass.at("provisioner");
  const type = provisioner.string && [...VOLUME_TYPES.values()].find((each) => each.provisioner === provisioner.string);
  if (type) reportVolumeType(provisioner, `Volumes of ${type.provisioner}`, type, context);
}
