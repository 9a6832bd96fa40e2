// pkg/apis/core/validation for volumes and claims, and pkg/apis/storage/validation.
import type { Node, Rule } from "../node.ts";
import {
  absolutePath,
  anyCaseLabelKey,
  dnsLabel,
  driverName,
  fileInVolume,
  format,
  labelKey,
  matching,
  noBacksteps,
  relativePath,
  subdomain,
} from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import {
  atLeastOne,
  atMostOne,
  choice,
  each,
  exactlyOne,
  forbidden,
  inner,
  needs,
  noRepeats,
  notNegative,
  positive,
  range,
  since,
  unique,
  when,
} from "../vocabulary.ts";
import { labelsAndAnnotations } from "./metadata.ts";

/** Every map among a volume's fields is a source, but for these. */
const NOT_SOURCES = ["capacity", "claimRef", "nodeAffinity"];

const oneSource: Rule = (volume) => {
  const fields = volume.schema?.fields ?? {};
  const written = Object.keys(volume.value ?? {}).filter((key) => fields[key]?.fields && !NOT_SOURCES.includes(key));
  if (written.length > 1) atMostOne(...written)(volume);
};

function hasSource(spec: Node): void {
  const fields = spec.schema?.fields ?? {};
  const all = Object.keys(fields).filter((key) => fields[key]?.fields && !NOT_SOURCES.includes(key));
  atLeastOne(...new Set(["csi", "nfs", "hostPath", ...all]))(spec);
}

const has =
  (path: string): Rule =>
  (node) =>
    isRequired(node.at(...path.split(".")));
const namedSecret = [has("name")];
const fullSecret = [has("name"), has("namespace")];
const csiSecret = [...fullSecret, inner("name", subdomain), inner("namespace", dnsLabel)];

function pathsDiffer(list: Node): void {
  const items = list
    .children()
    .flatMap((source) => ["secret", "configMap", "downwardAPI"].flatMap((key) => source.at(key, "items").children()));
  noRepeats(items.map((item) => [item.child("path")]));
}

function onePod(modes: Node): void {
  const all = new Set(modes.children().map(({ text }) => text));
  if (all.has("ReadWriteOncePod") && all.size > 1)
    modes.refuse("conflict", "ReadWriteOncePod cannot be combined with another access mode. Keep only one.");
}

function dataSource(node: Node): void {
  const kind = node.at("kind");
  // The server drops a dataSource that it does not know, unless dataSourceRef is there too.
  const isKnown = kind.text === "PersistentVolumeClaim" || kind.text === "VolumeSnapshot";
  if (
    node.key === "dataSource" &&
    node.root.schema?.name === "PersistentVolumeClaim" &&
    !node.beside("dataSourceRef").exists
  ) {
    if (isKnown && node.at("apiGroup").text === (kind.text === "VolumeSnapshot" ? "snapshot.storage.k8s.io" : ""))
      node.judge(has("name"));
    return;
  }

  // With a namespace it waits for a feature gate, and is dropped.
  if (node.at("namespace").isSet) return;
  for (const key of ["name", "kind"]) node.judge(has(key));
  if (node.since("1.29")) node.judge(inner("apiGroup", subdomain));
  if (kind.isSet && kind.text !== "PersistentVolumeClaim" && node.since("1.24")) needs("apiGroup", kind.text)(kind);
}

function sameAsDataSource(reference: Node): void {
  const source = reference.beside("dataSource");
  if (!source.exists || reference.at("namespace").isSet) return;
  if (["apiGroup", "kind", "name"].some((key) => source.at(key).text !== reference.at(key).text))
    reference.refuse("conflict", "dataSourceRef and dataSource name different objects. Remove one of them.", {
      at: "key",
    });
}

function onlyLabelsAndAnnotations(metadata: Node): void {
  labelsAndAnnotations(metadata);
  for (const key of ["name", "generateName", "namespace", "finalizers"])
    metadata.child(key).judge(forbidden("in an ephemeral volume's claim template"));
}

const byte = range(0, 255);
const mode = notNegative;
const iqn = matching(
  "name",
  'an iSCSI name that starts with "iqn.", "eui." or "naa."',
  /^(?=iqn).*iqn\.\d{4}-\d{2}\.[-.A-Za-z\d]+:[^,;*&$|\s]+$|^eui.[A-Za-z\d]{16}$|^naa.[A-Za-z\d]{32}$/,
);
const iscsi = {
  iqn,
  initiatorName: iqn,
  lun: ["optional", byte],
  chapAuthDiscovery: needs("secretRef", true),
  chapAuthSession: needs("secretRef", true),
} as const;
const flex = {
  options: format(
    "name",
    "outside the kubernetes.io and k8s.io domains",
    (key) => !/^(?:[^/]*\.)?(?:kubernetes|k8s)\.io(?:\/|$)/i.test(key),
  ).keys,
};
const scaleIO = { volumeName: "required", secretRef: "optional" } as const;
const storageOS = { volumeName: ["required", dnsLabel], volumeNamespace: dnsLabel } as const;

function diskURI(node: Node): void {
  const start = node.beside("kind").text === "Managed" ? "/subscriptions/" : "https://";
  if (!node.text.startsWith(start))
    node.refuse("path", `diskURI must start with ${start} for this kind of disk. Correct it, or change kind.`);
}

export const volumes: Table = {
  Volume: { self: oneSource, name: dnsLabel },
  EmptyDirVolumeSource: { sizeLimit: notNegative },
  HostPathVolumeSource: { path: noBacksteps },
  SecretVolumeSource: { secretName: "required", defaultMode: mode },
  ConfigMapVolumeSource: { name: "required", defaultMode: mode },
  KeyToPath: { path: fileInVolume, mode },
  DownwardAPIVolumeSource: { defaultMode: mode },
  DownwardAPIVolumeFile: {
    self: exactlyOne("fieldRef", "resourceFieldRef"),
    path: fileInVolume,
    mode,
    resourceFieldRef: has("containerName"),
  },
  ProjectedVolumeSource: { sources: ["optional", pathsDiffer], defaultMode: mode },
  VolumeProjection: { self: oneSource },
  SecretProjection: { name: "required" },
  ConfigMapProjection: { name: "required" },
  ServiceAccountTokenProjection: {
    expirationSeconds: range(600, 2 ** 32),
    path: since("1.30", fileInVolume),
  },
  PersistentVolumeClaimVolumeSource: {},
  EphemeralVolumeSource: { volumeClaimTemplate: "required" },
  PersistentVolumeClaimTemplate: { metadata: onlyLabelsAndAnnotations },
  NFSVolumeSource: { path: absolutePath },
  CSIVolumeSource: { driver: driverName, nodePublishSecretRef: [...namedSecret, inner("name", subdomain)] },
  CSIPersistentVolumeSource: {
    driver: driverName,
    controllerPublishSecretRef: csiSecret,
    controllerExpandSecretRef: csiSecret,
    nodePublishSecretRef: csiSecret,
  },
  LocalVolumeSource: { path: noBacksteps },
  GitRepoVolumeSource: { directory: relativePath },
  ISCSIVolumeSource: iscsi,
  ISCSIPersistentVolumeSource: { ...iscsi, secretRef: namedSecret },
  FCVolumeSource: {
    self: exactlyOne("targetWWNs", "wwids"),
    targetWWNs: needs("lun"),
    lun: when((node) => node.beside("targetWWNs").isSet, byte),
  },
  GCEPersistentDiskVolumeSource: { partition: byte },
  AWSElasticBlockStoreVolumeSource: { partition: byte },
  AzureDiskVolumeSource: { diskURI, kind: "filled", cachingMode: "filled" },
  AzureFileVolumeSource: {},
  AzureFilePersistentVolumeSource: { secretNamespace: "filled" },
  CephFSVolumeSource: {},
  CephFSPersistentVolumeSource: {},
  CinderVolumeSource: { secretRef: namedSecret },
  CinderPersistentVolumeSource: { secretRef: fullSecret },
  FlexVolumeSource: flex,
  FlexPersistentVolumeSource: flex,
  FlockerVolumeSource: {
    self: exactlyOne("datasetName", "datasetUUID"),
    datasetName: matching("name", 'a name without "/"', /^[^/]*$/),
  },
  GlusterfsVolumeSource: {},
  GlusterfsPersistentVolumeSource: { endpointsNamespace: ["filled", dnsLabel] },
  PhotonPersistentDiskVolumeSource: {},
  PortworxVolumeSource: {},
  QuobyteVolumeSource: {
    registry: matching("address", "host:port pairs, separated by commas", /^[^,:]*:[^,:]*(?:,[^,:]*:[^,:]*)*$|\[/),
  },
  RBDVolumeSource: {},
  RBDPersistentVolumeSource: {},
  ScaleIOVolumeSource: scaleIO,
  ScaleIOPersistentVolumeSource: scaleIO,
  StorageOSVolumeSource: { ...storageOS, secretRef: namedSecret },
  StorageOSPersistentVolumeSource: { ...storageOS, secretRef: fullSecret },
  VsphereVirtualDiskVolumeSource: {},

  PersistentVolumeClaim: { spec: "required" },
  PersistentVolumeClaimSpec: {
    self: has("resources.requests.storage"),
    accessModes: ["required", onePod],
    resources: inner("requests.storage", positive),
    storageClassName: subdomain,
    volumeAttributesClassName: subdomain,
    volumeMode: "filled",
    dataSource,
    dataSourceRef: [dataSource, sameAsDataSource],
  },
  PersistentVolume: { spec: "required" },
  PersistentVolumeSpec: {
    self: [hasSource, oneSource, when((spec) => spec.key === "spec", has("capacity.storage"))],
    accessModes: ["required", onePod],
    capacity: [matching("resources", "storage", /^storage$/).keys, each(positive)],
    storageClassName: subdomain,
    volumeAttributesClassName: ["filled", subdomain, needs("csi")],
    volumeMode: "filled",
    local: needs("nodeAffinity"),
    persistentVolumeReclaimPolicy: when(
      (node) => /^\/+$/.test(node.beside("hostPath", "path").text) && node.text === "Recycle",
      choice("Retain", "Delete"),
    ),
  },
  VolumeNodeAffinity: { required: "required" },
  TopologySelectorTerm: { matchLabelExpressions: ["required", unique("key")] },
  TopologySelectorLabelRequirement: { key: labelKey, values: unique() },
};

const parameters = format("name", "a name that is not empty", (key) => key !== "").keys;

export const storage = (): Table => ({
  StorageClass: {
    provisioner: anyCaseLabelKey,
    allowedTopologies: unique(),
    parameters,
    reclaimPolicy: when(({ text }) => text === "Recycle", choice("Delete", "Retain")),
    volumeBindingMode: "filled",
  },
  VolumeAttributesClass: { driverName, parameters: ["required", parameters, each(isRequired)] },
  CSIDriver: { spec: "optional" },
  CSIDriverSpec: {
    fsGroupPolicy: ["filled", choice("ReadWriteOnceWithFSType", "File", "None")],
    volumeLifecycleModes: each(choice("Persistent", "Ephemeral")),
    tokenRequests: unique("audience"),
  },
  TokenRequest: { audience: "optional", expirationSeconds: range(600, 2 ** 32) },
  CSIStorageCapacity: { storageClassName: subdomain, capacity: notNegative },
  VolumeAttachment: {},
  VolumeAttachmentSpec: { attacher: driverName, nodeName: subdomain },
  VolumeAttachmentSource: {
    self: exactlyOne("persistentVolumeName", "inlineVolumeSpec"),
    persistentVolumeName: subdomain,
  },
});
