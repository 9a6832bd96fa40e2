// apimachinery/pkg/api/validation and pkg/apis/meta/v1/validation.

import type { Schema } from "../../../src/plugin/index.ts";
import { annotationsOf, mapOf } from "../../shared/values.ts";
import { type Node, type Rule, unless } from "../node.ts";
import {
  anyCaseLabelKey,
  dnsLabel,
  type Format,
  groupVersion,
  labelKey,
  labels,
  labelValue,
  letterLabel,
  namePrefix,
  pathSegment,
  subdomain,
} from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import { choice, each, inner, needs, onlyWith, since } from "../vocabulary.ts";

const MOST_ANNOTATION_BYTES = 256 * 1024;

/** Any other kind's name is a DNS subdomain. */
const NAMES: Readonly<Record<string, Format>> = {
  Service: letterLabel,
  Namespace: dnsLabel,
  ...Object.fromEntries(
    "Role ClusterRole RoleBinding ClusterRoleBinding PodDisruptionBudget CertificateSigningRequest APIService IPAddress ClusterTrustBundle LeaseCandidate StorageVersion"
      .split(" ")
      .map((kind) => [kind, pathSegment]),
  ),
};

/** kubectl drops the namespace of these. */
const CLUSTER_SCOPED =
  /^(?:Cluster|Validating|Mutating|Volume|Storage|Priority|Device)|Class$|^(?:Namespace|Node|PersistentVolume|CustomResourceDefinition|APIService|CSIDriver|CSINode|CertificateSigningRequest|FlowSchema|IPAddress|ServiceCIDR|ResourceSlice|PodSecurityPolicy)$/;

/** Kinds whose finalizers need no domain. */
const FREE_FINALIZERS =
  /Webhook|Admission|^(?:CustomResourceDefinition|APIService|PodDisruptionBudget|Lease|RuntimeClass)$/;

function nameFormat(kind: string, node: Node): Format {
  if (kind === "StatefulSet" && node.since("1.27")) return dnsLabel;
  if (kind === "Service" && node.since("1.36")) return dnsLabel;
  return NAMES[kind] ?? subdomain;
}

const rulesOfSchema = new WeakMap<Schema, MetadataRules>();

export function builtInMetadata(root: Node): void {
  const schema = root.schema as Schema;
  const kind = schema.name ?? "";
  // A review is a question to the server, and has no name.
  if (kind.endsWith("Review")) return;
  let rules = rulesOfSchema.get(schema);
  if (!rules) {
    rules = {
      isNamespaced: !CLUSTER_SCOPED.test(kind),
      name: nameFormat(kind, root),
      // The server gives a LimitRange without a name a random one.
      needsName: kind !== "LimitRange",
      finalizers: FREE_FINALIZERS.test(kind) ? labelKey : finalizer,
    };
    rulesOfSchema.set(schema, rules);
  }
  objectMetadata(root, rules);
}

interface MetadataRules {
  readonly isNamespaced: boolean;
  readonly name?: Format;
  readonly needsName?: boolean;
  readonly finalizers?: Rule;
}

export function objectMetadata(root: Node, rules: MetadataRules): void {
  const { isNamespaced, name = subdomain, needsName = true, finalizers = labelKey } = rules;
  const metadata = root.child("metadata");
  const written = mapOf(metadata.value);
  if (written.name) name.passes?.(written.name) || metadata.child("name").judge(name);
  else if (!written.generateName && needsName) metadata.child("name").judge(isRequired);
  if (written.generateName) metadata.child("generateName").judge(namePrefix(name));
  if (written.namespace && isNamespaced && !dnsLabel.passes?.(written.namespace))
    metadata.child("namespace").judge(dnsLabel);
  labelsAndAnnotations(metadata);
  if (written.finalizers) metadata.child("finalizers").each(finalizers);
  if (written.ownerReferences) metadata.child("ownerReferences").judge(owners);
}

export function labelsAndAnnotations(metadata: Node): void {
  const written = mapOf(metadata.value);
  if (written.labels) metadata.child("labels").judge(labels);
  if (written.annotations) metadata.child("annotations").judge(annotations);
}

function annotations(map: Node): void {
  anyCaseLabelKey.keys(map);
  let size = 0;
  const written = map.value as Readonly<Record<string, unknown>>;
  for (const key in written) size += key.length + String(written[key]).length;
  if (size > MOST_ANNOTATION_BYTES) map.refuse("size", "The annotations are larger than 256 KiB in all. Shorten them.");
}

export function finalizer(node: Node): void {
  if (node.text.includes("/") || !labelKey.test(node.text)) labelKey(node);
  else if (!["kubernetes", "orphan", "foregroundDeletion"].includes(node.text))
    node.refuse("name", `The finalizer ${node.shown} has no domain. Write it like example.com/name.`);
}

function owners(list: Node): void {
  list.each((owner) => {
    for (const key of ["apiVersion", "kind", "name", "uid"]) owner.child(key).judge(isRequired);
    owner.judge(inner("apiVersion", groupVersion));
  });
  const [first, ...others] = list.children().filter((owner) => owner.at("controller").value === true);
  // The server drops an owner that is listed twice.
  const second = others.find((owner) => JSON.stringify(owner.value) !== JSON.stringify(first?.value));
  second?.refuse("conflict", "Two owners have controller: true, but only one may. Remove it from the other.");
}

/** What `operator` asks of `values`, in a selector's requirement. */
export const valuesOfOperator = (...others: string[]): { operator: Rule[]; values: Rule[] } => ({
  operator: [needs("values", "In", "NotIn", ...others)],
  values: [onlyWith("operator", "In", "NotIn", ...others)],
});

const requirement = valuesOfOperator();

export const metadata: Table = {
  LabelSelector: { matchLabels: labels },
  LabelSelectorRequirement: {
    key: labelKey,
    operator: [choice("In", "NotIn", "Exists", "DoesNotExist"), ...requirement.operator],
    values: [...requirement.values, since("1.27", each(labelValue))],
  },
};

/** A rule for one annotation of the map that holds `metadata`. */
export const annotation = (key: string, rule: Rule): Rule =>
  unless(
    (holder) => annotationsOf(holder)[key] === undefined,
    (holder) => {
      const node = holder.at("metadata", "annotations", key);
      if (node.exists) rule(node);
    },
  );

export const objectName = (rule: Rule) => inner("metadata.name", rule);
