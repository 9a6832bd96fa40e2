// pkg/apis/networking/validation.
import type { Field } from "../../../src/plugin/index.ts";
import { cidr, isInside, parseCIDR, parseIP } from "../addresses.ts";
import type { Node, Rule } from "../node.ts";
import { dnsLabel, format, letterLabel, pathSegment, portName, prefixedName, subdomain } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import {
  atLeastOne,
  atMost,
  atMostOne,
  choice,
  each,
  exactlyOne,
  needs,
  onlyWith,
  port,
  portNumber,
  range,
} from "../vocabulary.ts";

const hostName = format(
  "name",
  'a host name in lower case, with no scheme, port or path, and "*" only as its first part',
  (text) => subdomain.test(text.replace(/^\*\./, "a.")),
);

function host(node: Node): void {
  // An IP address that is also a valid name ends in a digit.
  if (/[a-z]$/.test(node.text) && subdomain.test(node.text)) return;
  const lower = node.text.toLowerCase();
  if (lower !== node.text && hostName.test(lower) && !/^[A-Z\d-]+$/.test(node.text))
    node.refuse("name", "A host name must be in lower case. Write it so.", { unsafe: (field) => [field.set(lower)] });
  else if (node.key === "host" && parseIP(node.text))
    node.refuse("name", "host is an IP address, but must be a DNS name. Remove it to match every host.");
  else hostName(node);
}

const NOT_IN_PATHS = /\/\/|\/\.\.?(?:\/|$)|%2f/i;
const hasPathType = (node: Node) => /^(?:Exact|Prefix)$/.test(node.beside("pathType").text);

function path(node: Node): void {
  const { text } = node;
  if (!text.startsWith("/")) {
    const slash = (field: Field) => [field.set(`/${text}`)];
    node.refuse(
      "ingress-path",
      'An Ingress path must start with "/". Add that.',
      /^[a-z\d][-\w/]*$/.test(text) ? { safe: slash } : {},
    );
  } else if (NOT_IN_PATHS.test(text) && hasPathType(node)) {
    node.refuse(
      "ingress-path",
      `A Prefix or Exact path may not hold "${NOT_IN_PATHS.exec(text)?.[0]}". Remove that from the path.`,
    );
  } else if (/[(*[\\$^|?+]/.test(text) && hasPathType(node) && isForNginx(node.root)) {
    const message =
      "ingress-nginx refuses a regular expression in a Prefix or Exact path. Use pathType: ImplementationSpecific.";
    node.refuse("regex-path", message, {
      unsafe: (field) => (field.parent ? [field.parent.at("pathType").set("ImplementationSpecific")] : []),
    });
  }
}

function isForNginx(ingress: Node): boolean {
  return Object.keys(ingress.at("metadata", "annotations").value ?? {}).some((key) =>
    /^nginx\.ingress\.kubernetes\.io\/(?:use-regex|rewrite-target)$/.test(key),
  );
}

function pathType(entry: Node): void {
  const type = entry.at("pathType");
  if (!type.isSet)
    type.refuse("required", "Each path of an Ingress needs a pathType. Add Prefix, Exact or ImplementationSpecific.", {
      unsafe: (field) => [field.set("ImplementationSpecific", { before: "backend" })],
    });
  else if (/^(?:Exact|Prefix)$/.test(type.text) && !entry.at("path").isSet)
    type.refuse("ingress-path", 'A Prefix or Exact pathType needs a path. Add one, such as "/".');
}

function servicePort(node: Node): void {
  const name = node.at("name");
  const number = node.at("number");
  if (name.isSet && number.value) atMostOne("name", "number")(node);
  else if (name.isSet) portName(name);
  else if (number.exists) portNumber(number);
  else atLeastOne("number", "name")(node);
}

const objectReference: Rule[] = [
  (node) =>
    ["kind", "name"].map((key) => node.child(key).judge((part) => (part.isSet ? pathSegment(part) : isRequired(part)))),
  (node) => node.at("apiGroup").exists && subdomain(node.at("apiGroup")),
];

function exception(node: Node): void {
  const [inner, outer] = [parseCIDR(node.text), parseCIDR(node.outer.beside("cidr").text)];
  if (!inner) cidr(node);
  else if (outer && !isInside(inner, outer))
    node.refuse("address", `${node.label} must be a smaller range inside cidr. Correct it, or remove it.`);
}

function endPort(node: Node): void {
  const start = node.beside("port");
  if (start.number === undefined)
    node.refuse("conflict", "endPort needs a port that is a number. Add one, or remove endPort.");
  else range(start.number, 65535)(node);
}

const networkPolicies: Table = {
  NetworkPolicySpec: { podSelector: "optional", policyTypes: atMost(2) },
  NetworkPolicyPort: { port: ["filled", port], endPort, protocol: "filled" },
  NetworkPolicyPeer: {
    self: [
      atLeastOne("podSelector", "namespaceSelector", "ipBlock"),
      atMostOne("ipBlock", "podSelector"),
      atMostOne("ipBlock", "namespaceSelector"),
    ],
  },
  IPBlock: { cidr, except: each(exception) },
};

export const networking = (): Table => ({
  ...networkPolicies,
  Ingress: { spec: "required" },
  IngressSpec: { self: atLeastOne("rules", "defaultBackend"), ingressClassName: ["filled", subdomain] },
  IngressRule: { host },
  IngressTLS: { hosts: each(host), secretName: subdomain },
  HTTPIngressRuleValue: {},
  HTTPIngressPath: { self: pathType, pathType: "optional", path },
  IngressBackend: { self: exactlyOne("service", "resource"), resource: objectReference },
  IngressServiceBackend: {
    name: (node) => (node.since("1.36") ? dnsLabel : letterLabel)(node),
    port: ["required", servicePort],
  },
  IngressClass: { spec: "required" },
  IngressClassSpec: { controller: ["required", prefixedName, atMost(250)], parameters: objectReference },
  IngressClassParametersReference: {
    kind: "optional",
    name: "optional",
    scope: ["filled", choice("Cluster", "Namespace"), needs("namespace", "Namespace")],
    namespace: [onlyWith("scope", "Namespace"), dnsLabel],
  },
  ServiceCIDRSpec: { cidrs: ["required", atMost(2), each(cidr)] },
});
