// The smaller API groups: priority and runtime classes, API services, flow control, certificates, leases and devices.
import type { Node, Rule } from "../node.ts";
import { base64, decoded, dnsLabel, isBase64, labels, letterLabel, matching, subdomain } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import {
  atLeastOne,
  atMost,
  choice,
  each,
  exactlyOne,
  needs,
  notNegative,
  onlyWith,
  portNumber,
  range,
  unique,
  when,
} from "../vocabulary.ts";
import { aloneIfWildcard } from "./admission.ts";
import { namedAfter } from "./definitions.ts";
import { objectName } from "./metadata.ts";
import { containerAmounts } from "./resources.ts";

const isSystemClass = (node: Node) => /^system-(?:node|cluster)-critical$/.test(node.root.at("metadata", "name").text);

export const scheduling = (): Table => ({
  PriorityClass: {
    self: objectName(
      (name) =>
        name.text.startsWith("system-") &&
        !isSystemClass(name) &&
        name.refuse(
          "name",
          'Names that start with "system-" are reserved for the built-in priority classes. Choose another.',
        ),
    ),
    value: ["optional", when((node) => !isSystemClass(node), range(-(2 ** 31), 1_000_000_000))],
    preemptionPolicy: "filled",
  },
});

export const runtimes = (): Table => ({
  RuntimeClass: { handler: dnsLabel },
  Overhead: { podFixed: containerAmounts },
  Scheduling: { nodeSelector: labels, tolerations: unique() },
});

export const registration = (): Table => ({
  APIService: { self: namedAfter("version", "group"), spec: "required" },
  APIServiceSpec: {
    version: ["required", letterLabel],
    group: subdomain,
    groupPriorityMinimum: range(1, 20000),
    versionPriority: range(1, 1000),
    caBundle: [base64, needs("service"), onlyWith("insecureSkipTLSVerify", "", false)],
    insecureSkipTLSVerify: needs("service", true),
  },
  ServiceReference: { name: "required", namespace: "required", port: portNumber },
});

function request(node: Node): void {
  if (!isBase64(node.text)) base64(node);
  else if (!decoded(node.text).includes("-----BEGIN CERTIFICATE REQUEST-----"))
    node.refuse(
      "base64",
      "request is not a certificate request. Give it a PEM block of the type CERTIFICATE REQUEST, in base64.",
    );
}

export const certificates = (): Table => ({
  CertificateSigningRequest: {},
  CertificateSigningRequestSpec: {
    request,
    signerName: matching(
      "name",
      "a domain and a path, such as example.com/signer",
      /^(?!kubernetes\.io\/legacy-unknown$)[-a-z\d]+(?:\.[-a-z\d]+)+\/[-.a-z\d]+$/,
    ),
    usages: ["required", unique()],
    expirationSeconds: range(600),
  },
});

export const coordination = (): Table => ({
  LeaseSpec: { leaseDurationSeconds: range(1), leaseTransitions: notNegative },
});

const wildcardOr = (rule: Rule) => when(({ text }) => text !== "*", rule);
const verbs = [
  aloneIfWildcard,
  each(choice("*", "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy")),
];

export const flowControl = (): Table => ({
  FlowSchema: { spec: "required" },
  FlowSchemaSpec: {
    matchingPrecedence: when(
      ({ value }) => value,
      (node) => range(node.root.at("metadata", "name").text === "exempt" ? 1 : 2, 10000)(node),
    ),
  },
  FlowDistinguisherMethod: { type: choice("ByUser", "ByNamespace") },
  PriorityLevelConfigurationReference: { name: subdomain },
  PolicyRulesWithSubjects: { self: atLeastOne("resourceRules", "nonResourceRules") },
  Subject: {
    kind: [
      choice("ServiceAccount", "User", "Group"),
      needs("serviceAccount", "ServiceAccount"),
      needs("user", "User"),
      needs("group", "Group"),
    ],
    serviceAccount: onlyWith("kind", "ServiceAccount"),
    user: onlyWith("kind", "User"),
    group: onlyWith("kind", "Group"),
  },
  ServiceAccountSubject: { name: wildcardOr(subdomain), namespace: dnsLabel },
  UserSubject: {},
  GroupSubject: {},
  ResourcePolicyRule: {
    self: when(
      (rule) => rule.at("clusterScope").value !== true,
      (rule) => isRequired(rule.at("namespaces")),
    ),
    verbs,
    apiGroups: aloneIfWildcard,
    resources: aloneIfWildcard,
    namespaces: [aloneIfWildcard, each(wildcardOr(dnsLabel))],
  },
  NonResourcePolicyRule: {
    verbs,
    nonResourceURLs: [
      aloneIfWildcard,
      each(
        wildcardOr(
          matching(
            "path",
            'a path that starts with "/", with "*" only as its last part',
            /^(?!.*\/\/)\/[^ *]*(?:(?<=\/)\*)?$/,
          ),
        ),
      ),
    ],
  },
  PriorityLevelConfiguration: { spec: "required" },
  PriorityLevelConfigurationSpec: {
    type: [
      (node) => choice(node.root.at("metadata", "name").text === "exempt" ? "Exempt" : "Limited")(node),
      needs("limited", "Limited"),
    ],
    exempt: onlyWith("type", "Exempt"),
  },
  LimitedPriorityLevelConfiguration: {
    limitResponse: "required",
    nominalConcurrencyShares: notNegative,
    lendablePercent: range(0, 100),
    borrowingLimitPercent: notNegative,
  },
  LimitResponse: { type: [choice("Queue", "Reject"), needs("queuing", "Queue")], queuing: onlyWith("type", "Queue") },
  QueuingConfiguration: {
    queues: range(0, 10_000_000),
    queueLengthLimit: notNegative,
    handSize: (node) => range(0, node.beside("queues").number || 64)(node),
  },
});

const deviceRequest = {
  deviceClassName: subdomain,
  allocationMode: choice("ExactCount", "All"),
  count: [notNegative, when(({ value }) => value, onlyWith("allocationMode", "", "ExactCount"))],
  selectors: atMost(32),
};

export const devices = (): Table => ({
  ResourceClaim: { spec: "optional" },
  DeviceClaim: { requests: [unique("name"), atMost(32)] },
  DeviceRequest: {
    self: exactlyOne("exactly", "firstAvailable"),
    name: dnsLabel,
    firstAvailable: [unique("name"), atMost(8)],
  },
  ExactDeviceRequest: deviceRequest,
  DeviceSubRequest: { ...deviceRequest, name: dnsLabel },
  DeviceSelector: { cel: "required" },
  CELDeviceSelector: {},
});
