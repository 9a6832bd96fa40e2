// pkg/apis/core/validation for Services and Endpoints, and pkg/apis/discovery/validation.
import { cidr, ip, parseIP, routableIP } from "../addresses.ts";
import type { Node, Rule } from "../node.ts";
import { dnsLabel, format, labelKey, labels, subdomain } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import {
  atLeastOne,
  atMost,
  choice,
  each,
  forbidden,
  inner,
  isUnknownChoice,
  needs,
  onlyWith,
  port,
  portNumber,
  range,
  unique,
  when,
} from "../vocabulary.ts";
import { annotation } from "./metadata.ts";

const isHeadless = (spec: Node) => (spec.at("clusterIP").text || spec.at("clusterIPs").children()[0]?.text) === "None";
const typeIs = (type: string) => (node: Node) => node.beside("type").text === type;
const notForExternalName = when(typeIs("ExternalName"), forbidden("for an ExternalName Service"));
const forLoadBalancer = onlyWith("type", "LoadBalancer");

function hasPorts(spec: Node): void {
  if (!spec.child("ports").isSet && spec.at("type").text !== "ExternalName" && !isHeadless(spec))
    isRequired(spec.at("ports"));
}

function namedWhenSeveral(ports: Node): void {
  if (!Array.isArray(ports.value) || ports.value.length < 2) return;
  ports.each((one) => {
    if (one.at("name").isSet || ports.size < 2) return;
    one.given([ports], () => one.refuse("required", "When there are several ports, each needs a name. Add one."));
  });
}

function oneProtocol(ports: Node): void {
  if (ports.since("1.24") || ports.beside("type").text !== "LoadBalancer") return;
  if (new Set(ports.children().map((one) => one.at("protocol").text || "TCP")).size > 1)
    ports.refuse("conflict", "Before 1.24, a LoadBalancer Service may not mix protocols. Split it into two Services.", {
      at: "key",
    });
}

function clusterIP(node: Node): void {
  if (node.text !== "None") return void ip(node);
  const type = (node.within("ServiceSpec") as Node).at("type");
  if (type.text === "NodePort" || type.text === "LoadBalancer")
    node.refuse("conflict", `A ${type.text} Service cannot be headless. Remove clusterIP: None, or change the type.`);
}

function clusterIPs(list: Node): void {
  const [first, second] = list.children();
  const single = list.beside("clusterIP");
  if (first && first.text !== single.text)
    first.refuse("conflict", "The first of clusterIPs must also be given as clusterIP. Make them equal.");
  if (second && parseIP(second.text)?.bits === parseIP(first?.text ?? "")?.bits)
    second.refuse("conflict", "clusterIPs may have only one address of each IP family. Remove one.");
}

function familyOfAddress(family: Node): void {
  const spec = family.outer.outer;
  const address = parseIP((family.key === 0 ? spec.at("clusterIP") : spec.at("clusterIPs").children()[1])?.text ?? "");
  if (address && /^IPv[46]$/.test(family.text) && (address.bits === 32) !== (family.text === "IPv4"))
    family.refuse(
      "conflict",
      `${family.label} is ${family.text}, but the cluster IP in that position is not. Change one of them.`,
    );
}

function nodePort(node: Node): void {
  if (node.value === 0) return;
  const type = (node.within("ServiceSpec") as Node).at("type");
  const number = node.number ?? 30000;
  if (type.text === "ClusterIP" || !type.isSet)
    node.refuse(
      "conflict",
      "nodePort may not be set for a ClusterIP Service, which is the default type. Add type: NodePort, or remove it.",
      { at: "key" },
    );
  else if (number < 1 || number > 65535)
    node.refuse("node-port", `nodePort is ${node.shown}, which is not a port. Use one from 30000 to 32767.`, {
      severity: "warning",
    });
  else if ((number < 30000 || number > 32767) && type.text !== "ExternalName")
    node.refuse(
      "node-port",
      `nodePort is ${node.shown}, and most clusters allow only 30000 to 32767. Check that yours has a wider range.`,
    );
}

function externalTrafficPolicy(node: Node): void {
  const type = node.beside("type");
  if (type.text === "NodePort" || type.text === "LoadBalancer" || isUnknownChoice(type)) return;
  if (type.text === "ExternalName" || !node.beside("externalIPs").isSet)
    node.refuse(
      "conflict",
      "externalTrafficPolicy is only for a Service that is reached from outside. Remove it, or use the type NodePort or LoadBalancer.",
      { at: "key" },
    );
}

const sourceRange = format("address", "a range in CIDR notation, such as 10.0.0.0/16", (text) =>
  cidr.test(text.trim()),
);
const sourceRanges = format(
  "address",
  "ranges in CIDR notation, separated by commas",
  (text) => text.trim() === "" || text.split(",").every(sourceRange.test),
);

function rangesAnnotation(node: Node): void {
  const spec = node.root.at("spec");
  if (spec.at("loadBalancerSourceRanges").isSet) return;
  if (spec.at("type").text === "LoadBalancer") sourceRanges(node);
  else
    node.refuse("conflict", "This annotation is only for a LoadBalancer Service. Remove it, or change the type.", {
      at: "key",
    });
}

const externalName = format("name", "a host name in lower case, with no scheme or port", (text) =>
  subdomain.test(text.replace(/\.$/, "")),
);
const namedPort = { name: dnsLabel, appProtocol: ["filled", labelKey] } as const;

export const services: Table = {
  Service: {
    self: annotation("service.beta.kubernetes.io/load-balancer-source-ranges", rangesAnnotation),
    spec: "required",
  },
  ServiceSpec: {
    self: hasPorts,
    type: needs("externalName", "ExternalName"),
    ports: [
      namedWhenSeveral,
      oneProtocol,
      unique("name"),
      unique("port", "protocol=TCP"),
      unique("nodePort", "protocol=TCP"),
    ],
    selector: labels,
    clusterIP: [notForExternalName, clusterIP],
    clusterIPs: [atMost(2), each(when(({ text }) => text !== "None", ip)), clusterIPs],
    ipFamilies: [
      notForExternalName,
      each(isRequired, familyOfAddress),
      unique(),
      when(
        (node) => node.beside("ipFamilyPolicy").text === "SingleStack" && node.size > 1,
        (node) =>
          node.refuse(
            "conflict",
            "A SingleStack Service has one IP family. Remove one, or use ipFamilyPolicy: PreferDualStack.",
          ),
      ),
    ],
    ipFamilyPolicy: ["filled", notForExternalName],
    externalName: when(typeIs("ExternalName"), externalName),
    externalIPs: each(routableIP),
    externalTrafficPolicy,
    internalTrafficPolicy: "filled",
    healthCheckNodePort: when(
      ({ value }) => value,
      forLoadBalancer,
      onlyWith("externalTrafficPolicy", "Local"),
      portNumber,
    ),
    loadBalancerSourceRanges: [forLoadBalancer, each(sourceRange)],
    loadBalancerClass: ["filled", forLoadBalancer, labelKey],
    allocateLoadBalancerNodePorts: forLoadBalancer,
    sessionAffinityConfig: when(
      (node) => node.beside("sessionAffinity").text === "ClientIP",
      inner("clientIP.timeoutSeconds", range(1, 86400)),
    ),
    trafficDistribution: [
      "filled",
      (node) =>
        (node.since("1.34") ? choice("PreferClose", "PreferSameZone", "PreferSameNode") : choice("PreferClose"))(node),
    ],
  },
  ServicePort: { ...namedPort, port: portNumber, targetPort: when(({ value }) => value, port), nodePort },
  EndpointSubset: { self: atLeastOne("addresses", "notReadyAddresses"), ports: namedWhenSeveral },
  EndpointAddress: { ip: routableIP, hostname: dnsLabel, nodeName: ["filled", subdomain] },
  EndpointPort: { ...namedPort, port: portNumber },
};

const sliceAddress: Rule = (node) => {
  const type = node.root.at("addressType").text;
  if (type === "FQDN") subdomain.test(node.text.replace(/\.$/, "")) || subdomain(node);
  else if (!routableIP.test(node.text)) routableIP(node);
  else if (/^IPv[46]$/.test(type) && (type === "IPv4") !== (parseIP(node.text)?.bits === 32))
    node.refuse("address", `${node.label} is not an ${type} address. Correct it, or change addressType.`);
};

export const discovery = (): Table => ({
  EndpointSlice: { endpoints: ["optional", atMost(1000)], ports: unique("name") },
  Endpoint: {
    addresses: [atMost(100), each(sliceAddress)],
    hostname: ["filled", dnsLabel],
    nodeName: ["filled", subdomain],
  },
  EndpointPort: { ...namedPort, protocol: "filled" },
  EndpointHints: { forZones: [atMost(8), unique("name")] },
});
