// An Ingress of any version, as plain data.
import type { Field, Path, Resource, Value } from "../../../src/plugin/index.ts";
import { answerTo, isOff, PREFIX } from "../annotations.ts";
import { hasVariable, withLetters } from "../variables.ts";

export interface Named {
  readonly name: string;
  /** Undefined when it is left to whoever applies the file. */
  readonly namespace: string | undefined;
}

export interface Placed extends Named {
  readonly file: string;
}

export interface Backend {
  /** Undefined for a backend that is not a Service. */
  readonly service: string | undefined;
  readonly port: number | string | undefined;
  readonly at: Path;
  readonly portAt: Path;
}

/** One path of one host, which nginx calls a location. */
export interface Location {
  /** Empty for a rule without a host. */
  readonly host: string;
  readonly path: string;
  /** ingress-nginx reads every other path type as Prefix. */
  readonly isExact: boolean;
  readonly backend: Backend | undefined;
  readonly at: Path | undefined;
}

export interface Ingress extends Placed {
  readonly id: string;
  readonly className: string | undefined;
  readonly labels: Value | undefined;
  readonly annotations: ReadonlyMap<string, string>;
  /** Each with the first rule that names it. */
  readonly hosts: ReadonlyMap<string, Path>;
  readonly locations: readonly Location[];
  readonly defaultBackend: Backend | undefined;
  /** It has a default backend and no rules, so it takes the requests for every host that no other Ingress names. */
  readonly isCatchAll: boolean;
  readonly tls: readonly { readonly hosts: readonly string[]; readonly secret: string | undefined }[];
  /** The fields that the routes depend on, and whose placeholders they cannot keep. */
  readonly unread: readonly Path[];
  /** The first value with a variable that the routes can keep as it is written. */
  readonly variable: string | undefined;
}

/** A name means the same in a route, whatever a variable makes of it. */
const NAME_FIELD = /^metadata\.name(?:space)?$|\.(?:host|hosts\.\d+|secretName|serviceName|service\.name)$/;

export function isIngress(apiVersion: string, kind: string): boolean {
  return kind === "Ingress" && /^(?:networking\.k8s\.io\/|extensions\/|$)/.test(apiVersion);
}

type Fill = (text: string) => string;

export function placeOf(resource: Resource, fill: Fill): Placed {
  const [name = "", namespace] = ["name", "namespace"].map((key) => fill(resource.at("metadata", key).text ?? ""));
  return { file: resource.file, name, namespace: namespace || undefined };
}

/** `fill` substitutes the variables in a text. */
export function readIngress(resource: Resource, fill: Fill = (text) => text): Ingress {
  const spec = resource.at("spec");
  const textOf = ({ text }: Field) => text && fill(text);
  const annotations = new Map<string, string>();
  for (const field of resource.at("metadata", "annotations").entries()) {
    annotations.set(String(field.key), textOf(field) ?? "");
  }
  const rules = spec.at("rules").items();
  const fallback = [spec.at("defaultBackend"), spec.at("backend")].find(({ isMap }) => isMap);
  const isCatchAll = rules.length === 0 && fallback !== undefined;
  const hosts = new Map<string, Path>(isCatchAll ? [["", ["spec"]]] : []);
  const within = (field: Field) => field.path.slice(resource.path.length);
  const readBackend = (field: Field): Backend => {
    const [name = field, ...ports] = field.at("service").exists
      ? [["name"], ["port", "number"], ["port", "name"]].map((path) => field.at("service", ...path))
      : [field.at("serviceName"), field.at("servicePort")];
    const port = ports.find(({ state }) => state !== "absent") ?? field;
    return { service: textOf(name), port: port.number ?? port.text, at: within(field), portAt: within(port) };
  };

  const locations = rules.flatMap((rule) => {
    const host = textOf(rule.at("host")) ?? (rule.at("host").opaque ? "{{ host }}" : "");
    if (!hosts.has(host)) hosts.set(host, within(rule));
    return rule
      .at("http", "paths")
      .items()
      .map((entry) => ({
        host,
        path: textOf(entry.at("path")) || "/",
        isExact: entry.at("pathType").string === "Exact",
        backend: readBackend(entry.at("backend")),
        at: within(entry),
      }));
  });
  const isFilled = (field: Field) => textOf(field) !== field.text && !hasVariable(textOf(field) ?? "");
  const unknown = unknownFields(resource).filter((field) => !isFilled(field));
  const isKept = (field: Field) =>
    NAME_FIELD.test(within(field).join(".")) && !field.conditional && /^[\w.*-]+$/.test(withLetters(field.text ?? ""));
  return {
    ...placeOf(resource, fill),
    id: resource.id,
    className: textOf(spec.at("ingressClassName")) || annotations.get("kubernetes.io/ingress.class") || undefined,
    labels: resource.at("metadata", "labels").value ?? undefined,
    annotations,
    hosts,
    locations,
    defaultBackend: fallback && readBackend(fallback),
    isCatchAll,
    tls: spec
      .at("tls")
      .items()
      .map((entry) => ({
        hosts: textsOf(entry.at("hosts")).map(fill),
        secret: textOf(entry.at("secretName")) || undefined,
      })),
    unread: unknown.filter((field) => !isKept(field)).map(within),
    variable: unknown.find(isKept)?.text,
  };
}

export function textsOf(list: Field): string[] {
  return list.items().flatMap(({ text }) => text ?? []);
}

/** The fields that matter to routes, and that hold a placeholder or stand under a template's condition. */
function unknownFields(resource: Resource): Field[] {
  const matters = (field: Field) => {
    const [top, part, key] = field.path.slice(resource.path.length);
    if (top === "status" || (top === "metadata" && part === "labels")) return false;
    if (part !== "annotations" || key === undefined) return true;
    const name = String(key);
    return !/^[\w./-]+$/.test(name) || (/ingress\./.test(name) && hasVariable(field.text ?? "{{"));
  };
  const all = (field: Field): Field[] => [field, ...[...field.entries(), ...field.items()].flatMap(all)];
  const hidden = all(resource).filter((field) => field.fragments().length > 0 || field.conditional);
  return [...resource.placeholders().filter(matters), ...hidden];
}

/** The value of one of ingress-nginx's annotations. */
export function setting(ingress: Ingress, name: string): string | undefined {
  return ingress.annotations.get(PREFIX + name)?.trim() || undefined;
}

/** Read as Go reads a boolean. Anything else leaves the default in place. */
export function flag(ingress: Ingress, name: string): boolean | undefined {
  const value = setting(ingress, name) ?? "";
  if (/^(?:1|t|T|true|True|TRUE)$/.test(value)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(value) ? false : undefined;
}

export function integer(ingress: Ingress, name: string): number | undefined {
  const value = setting(ingress, name) ?? "";
  return /^[+-]?\d{1,9}$/.test(value) ? Number(value) : undefined;
}

export function listed(text: string | undefined): string[] {
  return [...new Set(text?.split(",").map((each) => each.trim()))].filter(Boolean);
}

export function annotationAt(name: string): Path {
  return ["metadata", "annotations", name.includes("/") ? name : PREFIX + name];
}

/** The keys of the annotations that guard it. */
export function protectionsOf({ annotations }: Pick<Ingress, "annotations">): string[] {
  return [...annotations]
    .filter(([key, value]) => answerTo(key)?.verdict === "protection" && !isOff(key, value.trim()))
    .map(([key]) => key);
}

/** The name of the annotation that redirects all of its paths. */
export function redirectOf(ingress: Ingress): string | undefined {
  return ["temporal-redirect", "permanent-redirect"].find((name) => setting(ingress, name));
}

export function isCanary(ingress: Ingress): boolean {
  return flag(ingress, "canary") === true;
}
