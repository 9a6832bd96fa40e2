// pkg/apis/core/validation: a container and its parts.

import { amountOf } from "../../shared/amount.ts";
import { listOf, mapOf } from "../../shared/values.ts";
import { inWords } from "../../shared/words.ts";
import { type Node, type Rule, unless } from "../node.ts";
import {
  anyCaseLabelKey,
  dataKey,
  dnsLabel,
  labelKey,
  matching,
  namePrefix,
  noBacksteps,
  portName,
  relativePath,
  subdomain,
} from "../syntax.ts";
import type { Table } from "../table.ts";
import {
  atMostOne,
  choice,
  each,
  exactlyOne,
  forbidden,
  inner,
  namesIn,
  notNegative,
  onlyWith,
  port,
  portNumber,
  range,
  refersTo,
  unique,
  when,
} from "../vocabulary.ts";

const printableName = matching("name", 'printable ASCII without "="', /^[ -<>-~]+$/);
const classicName = matching(
  "name",
  'letters, digits, "_", "-" and ".", not starting with a digit',
  /^(?!\.$|\.\.)[-._a-zA-Z][-.\w]*$/,
);
const variableName = unless(classicName.passes, (node) => (node.since("1.32") ? printableName : classicName)(node));

/** The kubelet takes the last, but server-side apply refuses the list. */
function hiddenVariables(env: Node): void {
  const list = Array.isArray(env.value) ? (env.value as { name?: unknown; value?: unknown }[]) : [];
  if (list.length < 2) return;
  const last = new Map<unknown, number>();
  for (let index = 0; index < list.length; index++) last.set(list[index]?.name, index);
  if (last.size === list.length) return;
  const referred = new Set(list.flatMap((variable) => String(variable?.value).match(/(?<=\$\()[^)]+/g) ?? []));
  list.forEach((variable, index) => {
    const winner = last.get(variable?.name) as number;
    if (!variable?.name || winner === index) return;
    const name = env.child(index).child("name");
    // `$(NAME)` takes the value that NAME has at that point of the list, so both entries may be in use.
    const isUsed = referred.has(name.text);
    name.given([env.child(winner).child("name")], () => {
      const remedy = isUsed ? "Rename one of them." : "Remove this one.";
      name.refuse(
        "duplicate-env",
        `The variable ${name.shown} is set again further down, which hides this value and makes server-side apply fail. ${remedy}`,
        isUsed ? {} : { unsafe: (field) => (field.parent ? [field.parent.remove()] : []), notes: [REMOVES_BOTH] },
      );
    });
  });
}

const REMOVES_BOTH =
  "If both are live already, kubectl apply and Helm 3 may remove both. Check the variable after the next rollout.";

const IN_BOTH = ["metadata.name", "metadata.namespace", "metadata.uid"];
const IN_VOLUMES = [...IN_BOTH, "metadata.labels", "metadata.annotations"];
const IN_VARIABLES = [
  ...IN_BOTH,
  ...["spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"],
];

function fieldPath(node: Node): void {
  if (IN_BOTH.includes(node.text)) return;
  const [, map, key = ""] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(node.text) ?? [];
  if (map && (map === "labels" ? labelKey : anyCaseLabelKey).test(key)) return;
  const paths = node.within("EnvVar") ? IN_VARIABLES : IN_VOLUMES;
  // spec.host is an old name that the server still converts.
  if (!paths.includes(node.text.replace(/^spec\.host$/, "spec.nodeName")))
    choice(...paths, "metadata.labels['KEY']")(node);
}

const BYTE_DIVISORS = ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

function divisor(node: Node): void {
  const amount = amountOf(node.value);
  const allowed = node.beside("resource").text.endsWith(".cpu") ? ["1m", "1"] : BYTE_DIVISORS;
  if (amount && !allowed.some((each) => amountOf(each) === amount))
    node.refuse("choice", `divisor is ${node.shown}, but must be ${inWords(allowed, "or")}.`);
}

const MOUNTS = ["volumeMounts", "volumeDevices"];

export function mountsHaveVolumes(containers: Node): void {
  const all = listOf(containers.value);
  if (!all.some((container) => mapOf(container).volumeMounts || mapOf(container).volumeDevices)) return;
  const written = new Set(listOf(mapOf(containers.parent?.value).volumes).map((volume) => mapOf(volume).name));
  const isMet = (container: unknown) =>
    MOUNTS.every((key) => listOf(mapOf(container)[key]).every((mount) => written.has(mapOf(mount).name)));
  if (all.every(isMet)) return;
  // A StatefulSet adds a volume for each of its claim templates.
  const claims = containers.within("StatefulSetSpec")?.at("volumeClaimTemplates").children() ?? [];
  const names = [...namesIn(containers.beside("volumes")), ...claims.map((claim) => claim.at("metadata", "name"))];
  const hasVolume = each(inner("name", refersTo("volume", names)));
  containers.each((container) => MOUNTS.map((key) => container.child(key).judge(hasVolume)));
}

function blockDevice(node: Node): void {
  const volumes = (node.within("PodSpec") as Node).at("volumes").children();
  const volume = volumes.find((each) => each.at("name").text === node.text);
  if (volume && !volume.at("persistentVolumeClaim").exists && !volume.at("ephemeral").exists)
    node.refuse(
      "conflict",
      `The volume ${node.shown} is not a PersistentVolumeClaim, so it cannot be a block device. Use volumeMounts.`,
    );
}

const notAlsoMounted =
  (key: string): Rule =>
  (node) =>
    node
      .within("Container")
      ?.at("volumeMounts")
      .children()
      .some((mount) => mount.at(key).text === node.text) &&
    node.refuse("duplicate", `${node.shown} is in both volumeMounts and volumeDevices. Remove it from one.`);

function propagation(node: Node): void {
  if (node.text === "Bidirectional" && node.within("Container")?.at("securityContext", "privileged").value !== true)
    node.refuse(
      "conflict",
      "Only a privileged container may use Bidirectional mount propagation. Use HostToContainer, or make it privileged.",
    );
}

const isInit = (node: Node) => node.parent?.parent?.key === "initContainers";
const notInInit = when(
  (node) => isInit(node) && node.beside("restartPolicy").text !== "Always",
  forbidden("on an init container, unless that has restartPolicy: Always"),
);
const succeedsOnce = inner("successThreshold", (node) => node.value && range(1, 1)(node));

function restartPolicy(node: Node): void {
  if (node.since("1.35")) choice("Always", "OnFailure", "Never")(node);
  // 1.34 drops what it does not allow.
  else if (node.since("1.34")) return;
  else if (isInit(node)) choice("Always")(node);
  else
    node.refuse("conflict", "Only an init container may have restartPolicy. Move it to the pod's spec.", { at: "key" });
}

function sleep(node: Node): void {
  const grace = node.within("PodSpec")?.at("terminationGracePeriodSeconds").number ?? 30;
  if (grace >= 0) range(node.since("1.33") ? 0 : 1, grace)(node);
}

const unpaddedInPod = when(
  (node) => node.text !== node.text.trim() && node.root.schema?.name === "Pod",
  matching("name", "an image without white space around it", /^\S(?:.*\S)?$/s),
);

/** A rule for the map that holds a field, which runs only where that field is written. */
const ofOuter =
  (rule: Rule): Rule =>
  (node) =>
    rule(node.outer);

const environmentSource = { name: ["required", namePrefix(subdomain)] } as const;
const keySelector = { name: ["required", subdomain], key: dataKey } as const;

export const containers: Table = {
  Container: {
    name: dnsLabel,
    image: ["required", unpaddedInPod],
    env: hiddenVariables,
    ports: unique("name"),
    volumeMounts: unique("mountPath"),
    volumeDevices: [unique("name"), unique("devicePath")],
    resizePolicy: unique("resourceName"),
    restartPolicy: ["filled", restartPolicy],
    lifecycle: notInInit,
    livenessProbe: [notInInit, succeedsOnce],
    startupProbe: [notInInit, succeedsOnce],
    readinessProbe: [notInInit, inner("terminationGracePeriodSeconds", forbidden("on a readiness probe"))],
  },
  ContainerPort: {
    name: portName,
    containerPort: portNumber,
    hostPort: range(0, 65535),
  },
  ContainerResizePolicy: {
    resourceName: choice("cpu", "memory"),
    restartPolicy: [
      choice("NotRequired", "RestartContainer"),
      when((node) => node.within("PodSpec")?.at("restartPolicy").text === "Never", choice("NotRequired")),
    ],
  },
  EnvVar: { name: variableName, valueFrom: ofOuter(atMostOne("value", "valueFrom")) },
  EnvVarSource: { self: exactlyOne("secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef") },
  EnvFromSource: { self: exactlyOne("configMapRef", "secretRef"), prefix: variableName },
  ConfigMapEnvSource: environmentSource,
  SecretEnvSource: environmentSource,
  ConfigMapKeySelector: keySelector,
  SecretKeySelector: keySelector,
  ObjectFieldSelector: { apiVersion: choice("v1"), fieldPath },
  ResourceFieldSelector: {
    resource: matching(
      "choice",
      "limits. or requests. followed by cpu, memory, ephemeral-storage or hugepages-SIZE",
      /^(?:limits|requests)\.(?:cpu$|memory$|ephemeral-storage$|hugepages-)/,
    ),
    divisor,
  },
  VolumeMount: {
    subPath: relativePath,
    subPathExpr: [relativePath, ofOuter(atMostOne("subPath", "subPathExpr"))],
    mountPropagation: ["filled", propagation],
    recursiveReadOnly: [
      "filled",
      choice("Disabled", "IfPossible", "Enabled"),
      when((node) => node.text !== "Disabled", onlyWith("readOnly", true), onlyWith("mountPropagation", "", "None")),
    ],
  },
  VolumeDevice: {
    name: [blockDevice, notAlsoMounted("name")],
    devicePath: [noBacksteps, notAlsoMounted("mountPath")],
  },
  Probe: {
    self: exactlyOne("httpGet", "exec", "tcpSocket", "grpc"),
    initialDelaySeconds: notNegative,
    timeoutSeconds: notNegative,
    periodSeconds: notNegative,
    successThreshold: notNegative,
    failureThreshold: notNegative,
    terminationGracePeriodSeconds: range(1),
  },
  LifecycleHandler: { self: exactlyOne("exec", "httpGet", "tcpSocket", "sleep") },
  ExecAction: { command: "required" },
  HTTPGetAction: { port },
  HTTPHeader: { name: matching("name", 'letters, digits and "-"', /^[-A-Za-z\d]+$/), value: "optional" },
  TCPSocketAction: { port },
  GRPCAction: { port: portNumber },
  SleepAction: { seconds: ["optional", sleep] },
};
