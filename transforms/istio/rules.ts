// The CRDs' rules that span fields, and their one rule for durations.
import type { Field, Refuse } from "../../src/plugin/index.ts";
import { atMostOne, isSet } from "../shared/pack-fields.ts";

/** The keys of a VirtualService or a DestinationRule that hold a duration. */
const DURATIONS = new Set(
  "baseEjectionTime connectTimeout fixedDelay idleTimeout interval maxAge maxConnectionDuration perTryTimeout time timeout".split(
    " ",
  ),
);
const DURATION = /^(\d+(\.\d*)?(ns|us|µs|ms|s|m|h))+$/;

export function rules(resource: Field, refuse: Refuse): void {
  const spec = resource.at("spec");
  const kind = resource.at("kind").string;
  if (kind === "VirtualService" || kind === "DestinationRule") checkDurations(spec, refuse);
  if (kind === "ServiceEntry") checkServiceEntry(spec, refuse);
  if (kind === "PeerAuthentication" && isSet(spec.at("portLevelMtls")) && spec.at("selector").state === "absent") {
    refuse(spec.at("portLevelMtls"), "needs a selector");
  }
  atMostOne(spec, ["selector", "workloadSelector", "targetRef", "targetRefs"], refuse);
  for (const rule of spec.at("jwtRules").items()) atMostOne(rule, ["jwksUri", "jwks_uri", "jwks"], refuse);
}

function checkDurations(field: Field, refuse: Refuse): void {
  for (const member of [...field.items(), ...field.entries()]) {
    // Under these, the keys are the user's own.
    if (["headers", "labels", "match", "workloadSelector"].includes(String(member.key))) continue;
    const { key, string } = member;
    if (string === undefined) checkDurations(member, refuse);
    else if (DURATIONS.has(String(key)) && !DURATION.test(string)) refuse(member, "must be a duration, such as 30s");
  }
}

function checkServiceEntry(spec: Field, refuse: Refuse): void {
  const resolution = spec.at("resolution").state === "absent" ? "NONE" : spec.at("resolution").string;
  const endpoints = spec.at("endpoints");
  atMostOne(spec, ["workloadSelector", "endpoints"], refuse);
  if (spec.at("resolution").string === "NONE" && isSet(endpoints))
    refuse(endpoints, "cannot be set with the resolution NONE");
  for (const host of spec.at("hosts").items()) if (host.string === "*") refuse(host, "cannot be a bare wildcard");
  for (const address of spec.at("addresses").items()) {
    if (address.string?.includes("/") && resolution?.startsWith("DNS"))
      refuse(address, "can be a CIDR range only with the resolution NONE or STATIC");
  }
  const numbers = new Set<number>();
  for (const port of spec.at("ports").items()) {
    const { number } = port.at("number");
    if (number === undefined || port.conditional) continue;
    if (numbers.has(number)) refuse(port.at("number"), "must be unique");
    numbers.add(number);
  }
  for (const endpoint of endpoints.items()) {
    if (endpoint.isMap && ["address", "network"].every((key) => endpoint.at(key).state === "absent"))
      refuse(endpoint.at("address"), "is required");
  }
}
