// The CRDs' rules that span fields. They came with release 0.8, and older objects did not have to keep them.
import type { Field, Refuse } from "../../src/plugin/index.ts";
import { isAbsent, isSet } from "../shared/pack-fields.ts";

const FILTERS = [
  "CORS",
  "ExtensionRef",
  "ExternalAuth",
  "RequestHeaderModifier",
  "RequestMirror",
  "RequestRedirect",
  "ResponseHeaderModifier",
  "URLRewrite",
];
const REPEATABLE_FILTERS = ["ExtensionRef", "ExternalAuth", "RequestMirror"];
const IP_ADDRESS = /^((25[0-5]|2[0-4]\d|[01]?\d?\d)(\.(?!$)|$)){4}$|^[\da-fA-F]*:[\da-fA-F:.]+$/;
const GRPC_NAMES = [
  ["service", /^\.?[a-z_]\w*(\.[a-z_]\w*)*$/i],
  ["method", /^[a-z_]\w*$/i],
] as const;
const PLAIN_PATH = /^\/(?:[-A-Za-z0-9/._~!$&'()*+,;=:@]|%(?!2[fF])[0-9a-fA-F]{2})*$/;

export function rules(resource: Field, refuse: Refuse): void {
  const spec = resource.at("spec");
  const kind = resource.at("kind").string ?? "";
  if (kind === "Gateway") {
    checkListeners(always(spec.at("listeners")), refuse);
    checkAddresses(always(spec.at("addresses")), refuse);
  }
  if (kind === "BackendTLSPolicy") checkValidation(spec.at("validation"), refuse);
  if (!kind.endsWith("Route")) return;
  const parentKey = (parent: Field) => valuesOf(parent, "group", "kind", "namespace", "name", "sectionName", "port");
  for (const parent of repeated(always(spec.at("parentRefs")), parentKey)) refuse(parent, "repeats an earlier parent");
  for (const rule of repeated(always(spec.at("rules")), (rule) => rule.at("name").string))
    refuse(rule.at("name"), "must be unique");
  for (const rule of spec.at("rules").items()) checkRule(rule, refuse);
}

function checkListeners(listeners: Field[], refuse: Refuse): void {
  for (const listener of repeated(listeners, (each) => valuesOf(each, "port", "protocol", "hostname"))) {
    refuse(listener, "has the port, protocol and hostname of an earlier listener");
  }
  for (const listener of listeners) {
    const protocol = listener.at("protocol").string ?? "";
    const [tls, hostname] = [listener.at("tls"), listener.at("hostname")];
    const mode = stringOr(tls.at("mode"), "Terminate");
    if (isSet(hostname) && ["TCP", "UDP"].includes(protocol)) refuse(hostname, `cannot be set for ${protocol}`);
    if (protocol === "TLS" && isAbsent(tls)) refuse(tls, "is required for the protocol TLS");
    if (!isSet(tls) || !tls.isMap) continue;
    if (["HTTP", "TCP", "UDP"].includes(protocol)) refuse(tls, `cannot be set for ${protocol}`);
    else if (protocol === "HTTPS" && mode === "Passthrough") refuse(tls.at("mode"), "must be Terminate for HTTPS");
    else if (mode === "Terminate" && isEmpty(tls.at("certificateRefs")) && isEmpty(tls.at("options"))) {
      refuse(tls, "must have certificateRefs or options to terminate TLS");
    }
  }
}

function checkAddresses(addresses: Field[], refuse: Refuse): void {
  const keyOf = (address: Field) => (address.at("value").exists ? valuesOf(address, "type", "value") : undefined);
  for (const address of repeated(addresses, keyOf)) refuse(address, "repeats an earlier address");
  for (const address of addresses) {
    const value = address.at("value");
    const isIp = stringOr(address.at("type"), "IPAddress") === "IPAddress";
    if (isIp && value.string !== undefined && !IP_ADDRESS.test(value.string))
      refuse(value, "must be an IP address, unless its type says otherwise");
  }
}

function checkValidation(validation: Field, refuse: Refuse): void {
  const [own, wellKnown] = [validation.at("caCertificateRefs"), validation.at("wellKnownCACertificates")];
  const hasBoth = isSet(own) && !isEmpty(own) && isSet(wellKnown);
  if (hasBoth || (validation.isMap && isEmpty(own) && isEmpty(wellKnown))) {
    refuse(validation, "must have exactly one of caCertificateRefs and wellKnownCACertificates");
  }
}

function checkRule(rule: Field, refuse: Refuse): void {
  const backends = always(rule.at("backendRefs"));
  for (const owner of [rule, ...backends]) checkFilters(always(owner.at("filters")), rule, refuse);
  for (const backend of backends) {
    const isService = stringOr(backend.at("group"), "") === "" && stringOr(backend.at("kind"), "Service") === "Service";
    if (backend.isMap && isService && isAbsent(backend.at("port")))
      refuse(backend.at("port"), "is required for a Service");
  }
  if (backends.length > 0 && always(rule.at("filters")).some((filter) => isSet(filter.at("requestRedirect")))) {
    refuse(rule.at("backendRefs"), "cannot be set in a rule that redirects, since no request reaches them", {
      remedy: "remove it",
      repair: rule.at("backendRefs").remove(),
    });
  }
  for (const match of rule.at("matches").items()) {
    checkPath(match.at("path"), refuse);
    checkGrpcMethod(match.at("method"), refuse);
  }
}

function checkPath(path: Field, refuse: Refuse): void {
  const { string } = path.at("value");
  const type = stringOr(path.at("type"), "PathPrefix");
  if (string === undefined || (type !== "Exact" && type !== "PathPrefix")) return;
  if (!PLAIN_PATH.test(string) || /\/\/|\/\.\.?(\/|$)/.test(string)) {
    refuse(path.at("value"), "must be a plain absolute path, unless its type is RegularExpression");
  }
}

function checkGrpcMethod(method: Field, refuse: Refuse): void {
  if (!method.isMap) return;
  if (isEmpty(method.at("service")) && isEmpty(method.at("method"))) refuse(method, "must have service or method");
  if (stringOr(method.at("type"), "Exact") !== "Exact") return;
  for (const [key, form] of GRPC_NAMES) {
    const { string } = method.at(key);
    if (string !== undefined && !form.test(string))
      refuse(method.at(key), "must be a plain name, unless its type is RegularExpression");
  }
}

function checkFilters(filters: Field[], rule: Field, refuse: Refuse): void {
  const typeOf = (filter: Field) => filter.at("type").string ?? "";
  const single = filters.filter(
    (filter) => FILTERS.includes(typeOf(filter)) && !REPEATABLE_FILTERS.includes(typeOf(filter)),
  );
  // A redirect and a rewrite exclude each other as two of one type do.
  for (const filter of repeated(single, (each) => typeOf(each).replace("URLRewrite", "RequestRedirect"))) {
    refuse(filter, "repeats the type of an earlier filter, or mixes a redirect with a rewrite");
  }
  for (const filter of filters) {
    checkUnion(filter, FILTERS, refuse);
    for (const path of [filter.at("requestRedirect", "path"), filter.at("urlRewrite", "path")]) {
      checkUnion(path, ["ReplaceFullPath", "ReplacePrefixMatch"], refuse);
      const matches = always(rule.at("matches"));
      const isOther = matches.some((match) =>
        ["Exact", "RegularExpression"].includes(match.at("path", "type").string ?? ""),
      );
      if (isSet(path.at("replacePrefixMatch")) && (matches.length > 1 || isOther)) {
        refuse(path.at("replacePrefixMatch"), "needs a rule with exactly one match, of the type PathPrefix");
      }
    }
  }
}

/** A map whose `type` says which one of its fields is set: `URLRewrite` goes with `urlRewrite`. */
function checkUnion(map: Field, types: readonly string[], refuse: Refuse): void {
  const chosen = map.at("type").string;
  if (chosen === undefined || !types.includes(chosen)) return;
  for (const type of types) {
    const field = map.at(type.replace(/^(CORS|URL|.)/, (start) => start.toLowerCase()));
    if (type === chosen && isAbsent(field)) refuse(field, `is required for the type ${type}`);
    if (type !== chosen && isSet(field)) refuse(field, `cannot be set for the type ${chosen}`);
  }
}

/** The items that every rendering of a template has. */
function always(list: Field): Field[] {
  return list.conditional ? [] : list.items().filter((item) => !item.conditional);
}

/** The field's value, or the CRD's default for it. Undefined if a placeholder hides it. */
function stringOr(field: Field, fallback: string): string | undefined {
  return isAbsent(field) ? fallback : field.string;
}

function isEmpty(field: Field): boolean {
  const size = field.items().length + field.entries().length + field.fragments().length;
  return isAbsent(field) || field.string === "" || ((field.isList || field.isMap) && size === 0);
}

/** The values at these keys, as one string to compare. Undefined if a placeholder hides any of them. */
function valuesOf(map: Field, ...keys: string[]): string | undefined {
  const fields = keys.map((key) => map.at(key));
  return map.isMap && fields.every(({ state }) => state !== "unknown")
    ? JSON.stringify(fields.map(({ value }) => value))
    : undefined;
}

function repeated(items: Field[], keyOf: (item: Field) => string | undefined): Field[] {
  const keys = items.map(keyOf);
  return items.filter((_, index) => keys[index] !== undefined && keys.indexOf(keys[index]) < index);
}
