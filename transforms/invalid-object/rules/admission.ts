// pkg/apis/admissionregistration/validation, and the webhook helpers of apiserver/pkg/util/webhook.
import { expression } from "../expressions.ts";
import type { Node, Rule } from "../node.ts";
import { base64, format, labelKey, letterLabel, matching, pathSegment, subdomain } from "../syntax.ts";
import { isRequired, type Table, type TypeRules } from "../table.ts";
import {
  atLeastOne,
  atMost,
  atMostOne,
  choice,
  each,
  exactlyOne,
  portNumber,
  range,
  unique,
  when,
} from "../vocabulary.ts";

const url = matching(
  "address",
  "an https:// URL with a host, and no user, query or fragment",
  /^https:\/\/[^/?#@\s<>]+(?:\/[^?#]*)?\??#?$/i,
);
const servicePath = format(
  "path",
  'a path that starts with "/" and whose parts are DNS names',
  (text) => text === "/" || (text.startsWith("/") && text.slice(1).replace(/\/$/, "").split("/").every(subdomain.test)),
);

export function reviewVersions(list: Node): void {
  list.each(letterLabel);
  list.judge(unique());
  if (list.isSet && !list.children().some(({ text }) => text === "v1" || text === "v1beta1"))
    list.refuse("choice", `${list.label} must include v1 or v1beta1. Add the one that the webhook speaks.`);
}

export const webhookClients: Table = {
  WebhookClientConfig: { self: exactlyOne("service", "url"), url: ["filled", url], caBundle: base64 },
  ServiceReference: { path: servicePath, port: portNumber },
};

export function aloneIfWildcard(list: Node): void {
  if (list.size > 1 && list.children().some(({ text }) => text === "*"))
    list.refuse("conflict", `${list.label} has "*" and other entries, but "*" must stand alone. Remove the others.`);
}

/** The server finds only some overlaps, and those depend on the order. */
function noOverlap(list: Node): void {
  const all = list.children().map(({ text }) => text);
  const isCovered = (name: string, index: number) => {
    const [resource, sub] = name.split("/");
    return (
      sub !== undefined && all.slice(0, index).some((earlier) => earlier === `${resource}/*` || earlier === `*/${sub}`)
    );
  };
  const lastPlain = all.findLast((name) => !name.includes("/"));
  if ((all.includes("*/*") && all.length > 1) || (all.includes("*") && lastPlain !== "*") || all.some(isCovered))
    list.refuse("conflict", "resources has an entry that a wildcard in it covers already. Remove that entry.");
}

const rule: TypeRules = {
  operations: ["required", aloneIfWildcard],
  apiGroups: ["required", aloneIfWildcard],
  apiVersions: ["required", aloneIfWildcard, each(isRequired)],
  resources: ["required", noOverlap, each(isRequired)],
  scope: ["filled", choice("Cluster", "Namespaced", "*")],
  resourceNames: [unique(), each(pathSegment)],
};

const admissionExpression = expression((node) => {
  const policy = node.within("ValidatingAdmissionPolicySpec");
  const ofPolicy = ["namespaceObject", "variables", ...(policy?.at("paramKind").exists ? ["params"] : [])];
  return ["object", "oldObject", "request", "authorizer", ...(policy ? ofPolicy : [])];
});

const conditions = [unique("name"), atMost(64)];
const webhook: TypeRules = {
  name: format(
    "name",
    "a domain name of at least three parts, such as check.example.com",
    (text) => subdomain.test(text) && text.split(".").length > 2,
  ),
  sideEffects: when(({ text }) => text === "Some" || text === "Unknown", choice("None", "NoneOnDryRun")),
  timeoutSeconds: range(1, 30),
  admissionReviewVersions: reviewVersions,
  failurePolicy: "filled",
  matchPolicy: "filled",
  reinvocationPolicy: ["filled", choice("Never", "IfNeeded")],
  matchConditions: conditions,
};

const denyOrWarn: Rule = (list) =>
  ["Deny", "Warn"].every((action) => list.children().some(({ text }) => text === action)) &&
  list.refuse("conflict", "validationActions may not have both Deny and Warn. Remove one.");

export const admission = (): Table => ({
  ...webhookClients,
  ValidatingWebhookConfiguration: { webhooks: unique("name") },
  MutatingWebhookConfiguration: { webhooks: unique("name") },
  ValidatingWebhook: webhook,
  MutatingWebhook: webhook,
  RuleWithOperations: rule,
  NamedRuleWithOperations: rule,
  MatchCondition: { name: labelKey, expression: admissionExpression },
  ValidatingAdmissionPolicy: { spec: "required" },
  ValidatingAdmissionPolicySpec: {
    self: atLeastOne("validations", "auditAnnotations"),
    matchConstraints: ["required", atLeastOne("resourceRules")],
    matchConditions: conditions,
    auditAnnotations: unique("key"),
    failurePolicy: "filled",
  },
  MatchResources: { matchPolicy: "filled" },
  ParamKind: {
    apiVersion: "required",
    kind: ["required", format("name", "the name of a kind", (text) => letterLabel.test(text.toLowerCase()))],
  },
  Validation: {
    expression: admissionExpression,
    messageExpression: admissionExpression,
    message: format("name", "one line of text", (text) => /^.+$/.test(text.trim())),
    reason: ["filled", choice("Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge")],
  },
  Variable: {
    name: matching("name", 'letters, digits and "_", not starting with a digit', /^[A-Za-z_]\w*$/),
    expression: admissionExpression,
  },
  AuditAnnotation: { key: labelKey, valueExpression: admissionExpression },
  ValidatingAdmissionPolicyBinding: { spec: "required" },
  ValidatingAdmissionPolicyBindingSpec: {
    policyName: ["required", subdomain],
    validationActions: ["required", unique(), denyOrWarn],
  },
  ParamRef: {
    self: [atLeastOne("name", "selector"), atMostOne("name", "selector")],
    name: pathSegment,
    parameterNotFoundAction: ["required", choice("Allow", "Deny")],
  },
});
