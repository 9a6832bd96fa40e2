// Finds the expressions that an Ingress template takes its hosts, paths and backends from.
import { type Block, descendants, type Entry, entriesAt, outline, splitActions } from "./outline.ts";

/** Says what in the template has no counterpart. */
export class Unfit extends Error {}

interface Repeated {
  /** The loops and conditions around it, below those of what holds it. */
  readonly blocks: readonly Block[];
}

export interface PathTemplate extends Repeated {
  readonly path: string | undefined;
  readonly pathType: string | undefined;
  readonly service: string;
  readonly port: string;
  /** The template writes the port where only a number may stand. */
  readonly isNumber: boolean;
}

export interface RuleTemplate extends Repeated {
  readonly host: string | undefined;
  readonly paths: readonly PathTemplate[];
}

export interface IngressTemplate {
  /** The file, and the conditions around the whole Ingress. */
  readonly blocks: readonly Block[];
  readonly name: string;
  /** The class, where it is written out or is one plain value. */
  readonly className: string | undefined;
  /** The namespace and the labels. */
  readonly metadata: readonly Entry[];
  /** The values that the annotations come from. */
  readonly annotations: readonly string[];
  readonly literalAnnotations: ReadonlyMap<string, string>;
  /** Operands that are all true when the Ingress has `tls`. */
  readonly hasTls: string | undefined;
  readonly rules: readonly RuleTemplate[];
  /** The conditions under which the Ingress has rules that cannot be read. */
  readonly gaps: readonly Repeated[];
  readonly reassigned: ReadonlySet<string>;
}

/** Both sides of such a condition spell the same thing for different releases. */
const ABOUT_VERSIONS = /Capabilities|semverCompare|version|stable|supports|legacy/i;
const WHOLE_RULES = "its rules come whole from values or a named template";

const below = (entry: Entry, outer: readonly Block[]) => entry.blocks.slice(outer.length);
const fragmentsIn = ({ children }: Entry) => children.filter(({ key }) => key === undefined);

export function readTemplate(source: string): IngressTemplate {
  const { root, reassigned } = outline(source);
  const [kind] = entriesAt(root, "kind");
  const blocks = kind?.blocks ?? [];
  if (!kind || blocks.slice(1).some(({ keyword }) => keyword !== "if"))
    throw new Unfit("it is written in a loop or a block");
  const gaps: Repeated[] = [];
  const gap = (entry: Entry) => {
    if (below(entry, blocks).length === 0) throw new Unfit(WHOLE_RULES);
    gaps.push({ blocks: below(entry, blocks) });
  };
  /** Whatever else writes into the list, or beside it, is a gap. */
  const items = (entry: Entry, parent: string, key: string) => {
    const lists = entriesAt(entry, parent, key);
    [...entriesAt(entry, parent), ...lists].flatMap(fragmentsIn).forEach(gap);
    lists.filter(({ value }) => value).forEach(gap);
    return lists.flatMap((list) => entriesAt(list, "-"));
  };

  const rules = items(root, "spec", "rules").map((rule) => {
    fragmentsIn(rule).forEach(gap);
    const paths = items(rule, "http", "paths").map((entry) => readPath(entry, below(entry, rule.blocks)));
    return { blocks: below(rule, blocks), host: expressionAt(rule, ["host"]), paths };
  });
  ["backend", "defaultBackend"].flatMap((key) => entriesAt(root, "spec", key)).forEach(gap);
  const name = expressionAt(kind, ["metadata", "name"], root);
  if (!name) throw new Unfit("its name comes from a named template");
  if (!rules.some(({ paths }) => paths.length > 0)) throw new Unfit(WHOLE_RULES);
  return {
    blocks,
    name,
    className: readClass(root),
    metadata: ["namespace", "labels"].flatMap((key) => entriesAt(root, "metadata", key)),
    ...readAnnotations(root, blocks),
    hasTls: readTls(root, blocks),
    rules: rules.filter(({ paths }) => paths.length > 0),
    gaps,
    reassigned,
  };
}

function readClass(root: Entry): string | undefined {
  const [entry] = entriesAt(root, "spec", "ingressClassName");
  if (entry && !entry.value.includes("{{")) return JSON.stringify(unquoted(entry.value));
  return /\.Values(?:\.\w+)+/.exec(`${entry?.value} ${entry?.blocks.at(-1)?.pipeline}`)?.[0];
}

function readTls(root: Entry, outer: readonly Block[]): string | undefined {
  const [tls, ...more] = entriesAt(root, "spec", "tls");
  if (!tls) return undefined;
  const conditions = below(tls, outer);
  // `with` changes what the conditions inside it mean.
  const isClear = conditions.every(
    ({ keyword }, n) => keyword === "if" || (keyword === "with" && n === conditions.length - 1),
  );
  if (more.length > 0 || !isClear) throw new Unfit("it is not clear when it has tls");
  // An empty list is no TLS either.
  const tests =
    conditions.length > 0 ? conditions : (tls.children[0]?.blocks.slice(outer.length, outer.length + 1) ?? []);
  return tests.map(({ pipeline }) => operand(pipeline.replace(/^.*:=\s*/, ""))).join(" ") || "true";
}

function readPath(entry: Entry, blocks: readonly Block[]): PathTemplate {
  const service =
    expressionAt(entry, ["backend", "service", "name"]) ??
    expressionAt(entry, ["backend", "serviceName"]) ??
    argument(entry, "serviceName");
  const [number, name] = ["number", "name"].map((key) => expressionAt(entry, ["backend", "service", "port", key]));
  const port =
    number ??
    name ??
    expressionAt(entry, ["backend", "servicePort"]) ??
    argument(entry, "servicePort") ??
    eitherPort(entry);
  if (!service || !port || fragmentsIn(entry).length > 0) throw new Unfit("its backends come from a named template");
  if (number && name && number !== name) throw new Unfit("its port depends on a condition");
  const [path, pathType] = ["path", "pathType"].map((key) => expressionAt(entry, [key]));
  return { blocks, path, pathType, service, port, isNumber: (!!number && !name) || /^"\d+"$/.test(port) };
}

/** Library charts write a backend with `include "…backend" (dict "serviceName" … "servicePort" …)`. */
function argument(entry: Entry, name: string): string | undefined {
  const [call, other] = entriesAt(entry, "backend")
    .flatMap(descendants)
    .filter(({ value }) => value.includes(`"${name}"`));
  const operand = new RegExp(`"${name}"\\s+("[^"]*"|[\\w$.]+|\\((?:[^()]|\\([^()]*\\))*\\))`);
  return other || call?.blocks.length !== entry.blocks.length ? undefined : operand.exec(call.value)?.[1];
}

/** A port whose key is `number` or `name` by what the value is. */
function eitherPort(entry: Entry): string | undefined {
  const [line] = entriesAt(entry, "backend", "service", "port").flatMap(fragmentsIn);
  const value = /end\s*-?\}\}: (.*)$/.exec(line?.value ?? "")?.[1];
  return value && expressionOf(value);
}

function readAnnotations(root: Entry, outer: readonly Block[]) {
  const literalAnnotations = new Map<string, string>();
  const sources = new Set<string>();
  const strays = entriesAt(root, "metadata").flatMap(fragmentsIn);
  for (const entry of [...entriesAt(root, "metadata", "annotations").flatMap(descendants), ...strays]) {
    if (entry.key !== undefined && entry.key !== "annotations")
      literalAnnotations.set(entry.key, unquoted(entry.value));
    else if (entry.value && entry.value !== "{}") {
      const inner = below(entry, outer);
      const declared = inner.flatMap(({ declarations }) => declarations);
      const text = [entry.value, ...inner.map(({ pipeline }) => pipeline), ...declared].join(" ");
      const found = text.match(/(?:\$\w*|\.Values)(?:\.\w+)*\.\w*annotations\b|\$\w*annotations\b/gi);
      const outside = found?.filter((name) => !declared.some((each) => each.startsWith(name))) ?? [];
      if (outside.length === 0) throw new Unfit("its annotations cannot be traced to values, and may protect it");
      for (const each of outside) sources.add(each);
    }
  }
  return { annotations: [...sources], literalAnnotations };
}

/** The one expression that a key has in every branch, as it reads where `owner` stands. */
function expressionAt(owner: Entry, path: string[], from = owner): string | undefined {
  const varying = () => new Unfit(`its ${path.at(-1)} depends on a condition`);
  const found = entriesAt(from, ...path).map((entry) => {
    let expression = expressionOf(entry.value);
    for (const { keyword, pipeline, opening } of below(entry, owner.blocks).reverse()) {
      // A variable stands for what it was declared as.
      const declared = entry.blocks.flatMap(({ declarations }) => declarations);
      const condition = opening
        .join(" ")
        .replace(/\$\w+/g, (name) => `${name} ${declared.find((each) => each.startsWith(`${name} `)) ?? ""}`);
      const isAboutIt = opening.some((each) => each.includes(bare(expression)));
      const isHarmless = ABOUT_VERSIONS.test(condition) || isAboutIt;
      if (keyword === "with" && expression === ".") expression = operand(pipeline);
      else if (!condition.startsWith("if") || !isHarmless) throw varying();
    }
    return expression;
  });
  if (new Set(found).size > 1) throw varying();
  return found[0];
}

/** A YAML value with actions in it, as one operand. */
function expressionOf(value: string): string {
  const parts = splitActions(unquoted(value)).flatMap((part, index) => {
    if (index % 2 === 0) return part ? [JSON.stringify(part)] : [];
    if (/^(?:if|range|with|else|end)\b/.test(part)) throw new Unfit("one of its values depends on a condition");
    return [operand(part.replace(/\s*\|\s*s?quote$|^s?quote\s+/, "").replace(/^template\b/, "include"))];
  });
  return parts.length > 1 ? `(print ${parts.join(" ")})` : (parts[0] ?? '""');
}

function operand(pipeline: string): string {
  return /^[\w$.]+$/.test(pipeline) ? pipeline : `(${pipeline})`;
}

/** The pipeline of an operand. */
export function bare(operand: string): string {
  return operand.replace(/^\((.*)\)$/s, "$1");
}

function unquoted(value: string): string {
  return value.replace(/^(["'])(.*)\1$/s, "$2");
}
