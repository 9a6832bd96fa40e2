// Which status a redirect gets. A Gateway that lacks a code drops the whole rule, and only 301 and 302 are required.
import type { Context } from "../../../src/plugin/index.ts";
import { DEFAULT_CLASS } from "../nginx/class.ts";
import { findNamedGateway, gatewaysFor } from "./listeners.ts";
import type { Work } from "./types.ts";

/**
 * The classes and controllers whose conformance reports list 303, 307 and 308. `eg` is Envoy Gateway's usual class, and
 * `nginx` is NGINX Gateway Fabric's. https://github.com/kubernetes-sigs/gateway-api/tree/main/conformance/reports/v1.5
 */
const HAS_ALL_CODES = /envoy|\beg\b|istio|kgateway|agentgateway|airlock|nginx/;

export function hasAllCodes(options: Context["options"], implementations: readonly string[]): boolean {
  const choice = options["redirect-codes"];
  if (choice === "core" || choice === "extended") return choice === "extended";
  return implementations.length > 0 && implementations.every((name) => HAS_ALL_CODES.test(name));
}

export function statusCode(work: Work, code: number): number {
  if (code <= 302 || hasAllCodes(work.run.options, implementationsOf(work))) return code;
  const core = code === 308 ? 301 : 302;
  const effect = code === 303 ? "" : ", so a client may repeat a POST as a GET";
  work.reasons.differ(
    `The redirect answers ${core} in place of ${code}${effect}. Not every Gateway has ${code}: if yours does, set the option redirect-codes=extended.`,
  );
  return core;
}

/** For each Gateway that the routes may attach to: its controller if the run holds its GatewayClass, or else that name. */
function implementationsOf({ ingress, run }: Work): string[] {
  const gateways = run.options.gateway
    ? [findNamedGateway(ingress, run)]
    : [...ingress.hosts.keys()].map((host) => gatewaysFor(ingress, host, run)[0]?.resource);
  const otherwise = run.options.class ?? (run.options.gateway ? "" : (ingress.className ?? DEFAULT_CLASS));
  return gateways.map((gateway) => {
    const name = gateway?.at("spec", "gatewayClassName").text ?? otherwise;
    const [declared] = run.find("GatewayClass", { name, namespace: undefined }, ingress);
    return declared?.at("spec", "controllerName").text ?? name;
  });
}
