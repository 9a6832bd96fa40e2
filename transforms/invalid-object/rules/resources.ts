// pkg/apis/core/validation: requests, limits, LimitRanges and quotas.
import { amountOf, rounded } from "../../shared/amount.ts";
import type { Node, Rule } from "../node.ts";
import { format, labelKey } from "../syntax.ts";
import type { Table } from "../table.ts";
import { choice, each, forbidden, namesIn, notNegative, range, refersTo, unique, when } from "../vocabulary.ts";
import { valuesOfOperator } from "./metadata.ts";

const OF_CONTAINERS = /^(?:cpu|memory|ephemeral-storage|hugepages-.*)$/;
const COUNTS =
  /^(?:pods|resourcequotas|services(?:\.nodeports|\.loadbalancers)?|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;
const OF_QUOTAS =
  /^(?:(?:requests\.|limits\.)?(?:cpu|memory|ephemeral-storage)|(?:requests\.)?hugepages-.*|requests\.storage)$/;

const isExtended = (name: string) => name.includes("/") && !name.includes("kubernetes.io/");
const isWritten = (quantity: Node) => quantity.exists || quantity.isNull;
const canOvercommit = (name: string) => !isExtended(name) && !name.startsWith("hugepages-");
const resourceName = (wanted: string, isStandard: (name: string) => boolean) =>
  format(
    "resources",
    `${wanted}, or a name with a domain such as nvidia.com/gpu`,
    (name) => name === "cpu" || name === "memory" || (labelKey.test(name) && (name.includes("/") || isStandard(name))),
  );

export const containerResource = resourceName("cpu, memory, ephemeral-storage, hugepages-SIZE", (name) =>
  OF_CONTAINERS.test(name),
);
const quotaResource = resourceName(
  "a resource such as requests.cpu or pods",
  (name) => OF_QUOTAS.test(name) || COUNTS.test(name),
);
const anyResource = resourceName(
  "a resource such as storage",
  (name) => name === "storage" || quotaResource.test(name),
);
const podResource = format("resources", "cpu, memory or hugepages-SIZE", (name) =>
  /^(?:cpu$|memory$|hugepages-)/.test(name),
);

function amount(node: Node): void {
  const name = String(node.key);
  const size = amountOf(node.value) ?? 0;
  if (size < 0) notNegative(node);
  else if (!Number.isInteger(size) && ((isExtended(name) && !name.startsWith("requests.")) || COUNTS.test(name)))
    node.refuse("resources", `${name} is ${node.shown}, but must be a whole number.`);
}

function wholePages(node: Node): void {
  const page = amountOf(String(node.key).slice("hugepages-".length));
  if (!page || (amountOf(node.value) ?? 0) % page !== 0)
    node.refuse("resources", `${node.key} is ${node.shown}, but must be a multiple of the page size in its name.`);
  const resources = node.outer.outer;
  if (!["limits", "requests"].some((side) => ["cpu", "memory"].some((name) => isWritten(resources.at(side, name)))))
    node.refuse("resources", "Huge pages also need a request or limit for cpu or memory. Add one.");
}

export function containerAmounts(map: Node): void {
  (map.parent?.parent?.schema?.name === "PodSpec" ? podResource : containerResource).keys(map);
  map.each((node) => {
    amount(node);
    if (
      String(node.key).startsWith("hugepages-") &&
      map.key !== "overhead" &&
      map.key !== "podFixed" &&
      node.since("1.22")
    )
      wholePages(node);
  });
}

function withinLimit(request: Node): void {
  const name = String(request.key);
  const limit = request.outer.beside("limits", name);
  const [asked, most] = [amountOf(request.value), limit.isNull ? 0 : amountOf(limit.value)];
  if (asked === undefined) return;
  if (!canOvercommit(name) && (!limit.exists || (most ?? asked) !== asked))
    request.refuse("resources", `The request for ${name} needs a limit of the same size. Set both to one value.`);
  else if (most !== undefined && asked > most)
    request.refuse(
      "resources",
      `The request for ${name} is ${request.shown}, which is above its limit of ${limit.isNull ? 0 : limit.shown}. Lower the request, or raise the limit.`,
    );
}

/** The pod's own `resources` bound those of its containers. */
export function coversContainers(resources: Node): void {
  const ofContainers = (side: string, { key }: Node) =>
    resources
      .beside("containers")
      .children()
      .map((container) => amountOf(container.at("resources", side, String(key)).value) ?? 0);
  resources.child("requests").each((request) => {
    const sum = rounded(ofContainers("requests", request).reduce((total, each) => total + each, 0));
    if (sum > (amountOf(request.value) ?? sum))
      request.refuse(
        "resources",
        `The pod requests less ${request.key} than its containers do together. Raise the pod's request.`,
      );
  });
  resources.child("limits").each((limit) => {
    if (ofContainers("limits", limit).some((each) => each > (amountOf(limit.value) ?? each)))
      limit.refuse(
        "resources",
        `The pod's limit for ${limit.key} is below that of a container. Raise the pod's limit.`,
      );
  });
}

const limitNames: Rule = (map) =>
  (/^(?:Pod|Container)$/.test(map.beside("type").text) ? containerResource : anyResource).keys(map);

const notAbove = (...others: string[]): Rule =>
  each((node) => {
    const other = others
      .map((key) => node.outer.beside(key, String(node.key)))
      .find(({ value }) => (amountOf(value) ?? Infinity) < (amountOf(node.value) ?? 0));
    if (other)
      node.refuse(
        "resources",
        `${node.outer.key}.${node.key} is ${node.shown}, which is above ${other.outer.key}.${node.key} of ${other.shown}. Change one of them.`,
      );
  });

function reachableRatio(ratio: Node): void {
  const [least, most] = ["min", "max"].map((key) => amountOf(ratio.outer.beside(key, String(ratio.key)).value));
  range(1, least && most && most >= least ? rounded(most / least) : Infinity)(ratio);
}

function boundsStorage(type: Node): void {
  if (type.text === "PersistentVolumeClaim" && !["min", "max"].some((key) => isWritten(type.beside(key, "storage"))))
    type.refuse("required", "A limit for PersistentVolumeClaims needs min.storage or max.storage. Add one.");
}

const OF_PODS = /^(?:pods|(?:requests\.|limits\.)?(?:cpu|memory))$/;
const OPPOSITES = [
  ["BestEffort", "NotBestEffort"],
  ["Terminating", "NotTerminating"],
];

function fitsQuota(scope: Node): void {
  const tracked =
    scope.text === "VolumeAttributesClass"
      ? /^(?:persistentvolumeclaims|requests\.storage)$/
      : scope.text === "BestEffort"
        ? /^pods$/
        : OF_PODS;
  const hard = (scope.within("ResourceQuotaSpec") as Node).at("hard");
  const other = hard.keys().find((name) => (OF_QUOTAS.test(name) || COUNTS.test(name)) && !tracked.test(name));
  if (other)
    scope.refuse(
      "conflict",
      `A quota with the scope ${scope.shown} cannot limit ${other}. Move that to another quota.`,
    );
}

function noOpposites(list: Node): void {
  const scopes = list.children().map((item) => (item.schema?.fields ? item.at("scopeName") : item).text);
  const pair = OPPOSITES.find((both) => both.every((scope) => scopes.includes(scope)));
  if (pair) list.refuse("conflict", `The scopes ${pair.join(" and ")} exclude each other. Remove one.`);
}

const notForPods = when((map) => map.beside("type").text === "Pod", forbidden("when type is Pod"));
const scopeRequirement = valuesOfOperator();

export const resources: Table = {
  ResourceRequirements: {
    limits: containerAmounts,
    requests: [containerAmounts, each(withinLimit)],
    claims: [unique("name", "request="), when((node) => !node.within("Container"), forbidden("for a whole pod"))],
  },
  ResourceClaim: {
    name: (node) => refersTo("resource claim", namesIn((node.within("PodSpec") as Node).at("resourceClaims")))(node),
  },
  LimitRangeSpec: { limits: ["optional", unique("type")] },
  LimitRangeItem: {
    type: [
      when(({ text }) => !text.includes("/"), choice("Container", "Pod", "PersistentVolumeClaim")),
      when(({ text }) => text.includes("/"), labelKey),
      boundsStorage,
    ],
    min: [limitNames, notAbove("defaultRequest", "default", "max")],
    defaultRequest: [notForPods, limitNames, notAbove("default", "max")],
    default: [notForPods, limitNames, notAbove("max")],
    max: limitNames,
    maxLimitRequestRatio: [limitNames, each(reachableRatio)],
  },
  ResourceQuotaSpec: { hard: [quotaResource.keys, each(amount)], scopes: [each(fitsQuota), noOpposites] },
  ScopeSelector: { matchExpressions: noOpposites },
  ScopedResourceSelectorRequirement: {
    scopeName: fitsQuota,
    operator: [
      ...scopeRequirement.operator,
      when((node) => !node.beside("scopeName").text.endsWith("Class"), choice("Exists")),
    ],
    values: scopeRequirement.values,
  },
};
