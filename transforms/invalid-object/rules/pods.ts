// pkg/apis/core/validation: a pod's spec and its scheduling.
import { listOf, mapOf } from "../../shared/values.ts";
import { ip } from "../addresses.ts";
import type { Node, Rule } from "../node.ts";
import { dnsLabel, format, labelKey, labels, labelValue, matching, subdomain } from "../syntax.ts";
import type { Table } from "../table.ts";
import {
  atMost,
  choice,
  each,
  exactlyOne,
  forbidden,
  inner,
  namesIn,
  needs,
  noRepeats,
  onlyWith,
  range,
  since,
  unique,
  when,
} from "../vocabulary.ts";
import { mountsHaveVolumes } from "./containers.ts";
import { labelsAndAnnotations, valuesOfOperator } from "./metadata.ts";
import { containerAmounts, coversContainers } from "./resources.ts";

const itemsOf = (list: Node) => (Array.isArray(list.value) ? list.value.map((_, index) => list.child(index)) : []);

function namesDiffer(containers: Node): void {
  if (listOf(containers.value).length < 2 && !mapOf(containers.parent?.value).initContainers) return;
  const all = itemsOf(containers).concat(itemsOf(containers.outer.child("initContainers")));
  if (all.length > 1) noRepeats(all.map((container) => [container.child("name")]));
}

function hostPortsDiffer(containers: Node): void {
  const written = containers.value as { ports?: { hostPort?: number }[] }[];
  if (
    !Array.isArray(written) ||
    !written.some((one) => Array.isArray(one?.ports) && one.ports.some((port) => port?.hostPort))
  )
    return;
  // Init containers run one at a time, so each has the host's ports to itself.
  const groups = containers.key === "containers" ? [itemsOf(containers)] : itemsOf(containers).map((one) => [one]);
  for (const group of groups) {
    const ports = group.flatMap((container) => itemsOf(container.child("ports")));
    noRepeats(
      ports.map((port) => ["hostPort", "protocol", "hostIP"].map((key) => port.child(key))),
      [undefined, "TCP", ""],
    );
  }
}

function portsOfHost(hostNetwork: Node): void {
  if (hostNetwork.value !== true) return;
  const pod = hostNetwork.outer;
  const ports = itemsOf(pod.child("containers")).flatMap((container) => itemsOf(container.child("ports")));
  for (const port of ports)
    port.judge(
      inner(
        "hostPort",
        (node) =>
          node.value &&
          node.value !== port.at("containerPort").value &&
          node.refuse(
            "conflict",
            "With hostNetwork: true, hostPort must equal containerPort. Make them equal, or remove hostPort.",
          ),
      ),
    );
  // A Pod's host ports default to its container ports.
  if (pod.parent?.schema?.name === "Pod")
    noRepeats(
      ports.map((port) => ["containerPort", "protocol", "hostIP"].map((key) => port.child(key))),
      [undefined, "TCP", ""],
    );
}

const excludes =
  (value: boolean, ...keys: string[]): Rule =>
  (node) => {
    const other = node.value === value && keys.find((key) => node.beside(key).value === true);
    if (other) node.refuse("conflict", `A pod cannot have both ${node.key}: ${value} and ${other}: true. Remove one.`);
  };

const SECCOMP =
  /^(?:container\.seccomp\.security\.alpha\.kubernetes\.io\/|seccomp\.security\.alpha\.kubernetes\.io\/pod$)/;
const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";
const seccompProfile = matching(
  "choice",
  "runtime/default, unconfined or localhost/PATH",
  /^(?:runtime\/default$|docker\/default$|unconfined$|localhost\/)/,
);
const appArmorProfile = matching(
  "choice",
  "runtime/default, unconfined or localhost/NAME",
  /^(?:$|runtime\/default$|unconfined$|localhost\/)/,
);
const deletionCost = format(
  "range",
  "a whole number of 32 bits",
  (text) => /^(?:0|-\d+|[1-9]\d*)$/.test(text) && Number(text) === (Number(text) | 0),
);

function podAnnotation(node: Node): void {
  const key = String(node.key);
  if (!key.includes("kubernetes.io/")) return;
  if (SECCOMP.test(key)) seccompProfile(node);
  if (key === "seccomp.security.alpha.kubernetes.io/pod") node.judge(agreesWithSeccompField);
  if (key === "controller.kubernetes.io/pod-deletion-cost" && node.since("1.22")) deletionCost(node);
  if (key === "kubernetes.io/config.mirror" && !node.outer.outer.beside("spec", "nodeName").isSet)
    node.refuse("conflict", "Only the kubelet's copy of a static pod may have this annotation. Remove it.", {
      at: "key",
    });
  if (!key.startsWith(APP_ARMOR)) return;
  appArmorProfile(node);
  const pod = node.outer.outer.beside("spec");
  const names = [...namesIn(pod.at("containers")), ...namesIn(pod.at("initContainers"))];
  if (!names.some(({ text }) => APP_ARMOR + text === key))
    node.refuse(
      "reference",
      "This AppArmor annotation names a container that the pod does not have. Correct the name, or remove it.",
      { at: "key" },
    );
}

const SECCOMP_NAMES: Readonly<Record<string, RegExp>> = {
  RuntimeDefault: /^(?:runtime|docker)\/default$/,
  Unconfined: /^unconfined$/,
  Localhost: /^localhost\//,
};

function agreesWithSeccompField(annotation: Node): void {
  const type = annotation.outer.outer.beside("spec", "securityContext", "seccompProfile", "type");
  if (Object.hasOwn(SECCOMP_NAMES, type.text) && !SECCOMP_NAMES[type.text]?.test(annotation.text))
    annotation.refuse(
      "conflict",
      "This annotation names another profile than securityContext.seccompProfile does. Remove the annotation.",
    );
}

const podAnnotations = inner("annotations", each(podAnnotation));

const searchDomain = format("name", "a domain name in lower case", (text, node) => {
  const name = text.replace(/\.$/, "");
  return node?.since("1.33")
    ? text === "." || subdomain.test(name.replace(/(?<=^|\.)_(?=[a-z\d])|(?<=[-\w])_+(?=[-\w])/g, "a"))
    : subdomain.test(name);
});

function tolerationOfAll(toleration: Node): void {
  if (!toleration.at("key").isSet && toleration.at("operator").text !== "Exists")
    toleration.refuse(
      "required",
      "A toleration without a key must have operator: Exists. Add the key, or that operator.",
    );
}

function nodeRequirement(node: Node): void {
  const values = node.at("values");
  const operator = node.at("operator");
  const isField = node.parent?.key === "matchFields";
  if (isField) {
    node.at("key").judge(choice("metadata.name"));
    operator.judge(choice("In", "NotIn"));
    values.each(subdomain);
  } else if (node.since("1.33") && !node.within("PreferredSchedulingTerm")) values.each(labelValue);
  if ((isField || operator.text === "Gt" || operator.text === "Lt") && values.size > 1) atMost(1)(values);
}

function selectorLacksKey(key: Node): void {
  const selector = key.outer.beside("labelSelector");
  const inExpressions = selector
    .at("matchExpressions")
    .children()
    .some((each) => each.at("key").text === key.text);
  if (
    key.within("TopologySpreadConstraint") &&
    !key.since("1.34") &&
    (selector.at("matchLabels", key.text).exists || inExpressions)
  )
    key.refuse("duplicate", `${key.shown} is in both ${key.outer.label} and labelSelector. Remove it from one.`);
}

const notMismatched: Rule = (key) =>
  key.outer
    .beside("mismatchLabelKeys")
    .children()
    .some(({ text }) => text === key.text) &&
  key.refuse("duplicate", `${key.shown} is in both matchLabelKeys and mismatchLabelKeys. Remove it from one.`);

const requirement = valuesOfOperator("Gt", "Lt");
const weight = range(1, 100);
const labelKeys = [each(labelKey), needs("labelSelector")];

export const pods: Table = {
  Pod: {
    metadata: podAnnotations,
    spec: [
      "required",
      inner(
        "schedulingGates",
        when((node) => node.beside("nodeName").isSet, forbidden("together with nodeName")),
      ),
    ],
  },
  PodTemplate: { template: "required" },
  PodTemplateSpec: { metadata: [labelsAndAnnotations, podAnnotations], spec: "required" },
  PodSpec: {
    containers: [namesDiffer, hostPortsDiffer, mountsHaveVolumes],
    initContainers: [hostPortsDiffer, mountsHaveVolumes],
    ephemeralContainers: forbidden("when a pod is created"),
    volumes: unique("name"),
    nodeSelector: labels,
    serviceAccountName: subdomain,
    serviceAccount: when((node) => !node.beside("serviceAccountName").isSet, subdomain),
    nodeName: subdomain,
    hostname: dnsLabel,
    subdomain: dnsLabel,
    priorityClassName: subdomain,
    runtimeClassName: ["filled", subdomain],
    preemptionPolicy: "filled",
    activeDeadlineSeconds: range(1, 2 ** 31 - 1),
    dnsPolicy: needs("dnsConfig.nameservers", "None"),
    hostNetwork: portsOfHost,
    hostUsers: excludes(false, "hostNetwork", "hostPID", "hostIPC"),
    shareProcessNamespace: excludes(true, "hostPID"),
    schedulingGates: unique("name"),
    topologySpreadConstraints: unique("topologyKey", "whenUnsatisfiable"),
    resourceClaims: unique("name"),
    resources: coversContainers,
    overhead: containerAmounts,
  },
  PodDNSConfig: {
    nameservers: [atMost(3), each(ip)],
    searches: [atMost(32), when((node) => !node.since("1.26"), atMost(6)), each(searchDomain)],
  },
  PodDNSConfigOption: { name: "required" },
  HostAlias: { ip: ["required", ip], hostnames: each(subdomain) },
  PodReadinessGate: { conditionType: labelKey },
  PodSchedulingGate: { name: labelKey },
  PodResourceClaim: {
    self: since("1.34", (node) =>
      exactlyOne("resourceClaimName", "resourceClaimTemplateName").map((rule) => node.judge(rule)),
    ),
    name: dnsLabel,
    resourceClaimName: subdomain,
    resourceClaimTemplateName: subdomain,
  },
  Toleration: {
    self: tolerationOfAll,
    key: labelKey,
    value: [
      onlyWith("operator", "", "Equal", "Gt", "Lt"),
      when((node) => /^(?:Equal)?$/.test(node.beside("operator").text), labelValue),
    ],
    tolerationSeconds: onlyWith("effect", "NoExecute"),
  },
  NodeSelector: {},
  NodeSelectorRequirement: { self: nodeRequirement, key: labelKey, ...requirement },
  PreferredSchedulingTerm: { weight, preference: "optional" },
  WeightedPodAffinityTerm: { weight },
  PodAffinityTerm: {
    topologyKey: labelKey,
    namespaces: each(dnsLabel),
    matchLabelKeys: [...labelKeys, each(notMismatched)],
    mismatchLabelKeys: labelKeys,
  },
  TopologySpreadConstraint: {
    maxSkew: range(1),
    minDomains: [range(1), onlyWith("whenUnsatisfiable", "DoNotSchedule")],
    matchLabelKeys: [...labelKeys, each(selectorLacksKey)],
    nodeAffinityPolicy: "filled",
    nodeTaintsPolicy: "filled",
  },
  NodeSpec: { taints: unique("key", "effect") },
  Taint: { key: labelKey, value: labelValue },
};
