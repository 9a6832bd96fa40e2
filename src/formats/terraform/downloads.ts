import type { Notice } from "../../engine/format.ts";
import type { Cluster } from "../../plugin/index.ts";
import { type Block, childrenOfType, decodeEscapes, entriesOf, literalOf, type Node } from "./syntax.ts";

/** The expressions behind each address, such as `local.url` or `data.kubectl_file_documents.crds`. */
type Definitions = ReadonlyMap<string, readonly Node[]>;

const APPLIERS = new Set(["kubectl_manifest", "kubectl_server_side_apply", "kubernetes_manifest", "k8s_manifest"]);
const CONTENT = ["yaml_body", "manifest", "content", "for_each"];

/** Warns of each manifest that Terraform downloads and applies, which therefore cannot be checked. */
export function downloadNotices(blocks: readonly Block[], cluster: Cluster): Notice[] {
  const definitions = definitionsIn(blocks);
  const applied = appliedAddresses(blocks, definitions);
  const notices: Notice[] = [];
  const warn = (at: Node, name: string, url: string) =>
    notices.push({
      offset: at.startIndex,
      topic: "retired-version",
      severity: "warning",
      message: `The manifest that data.http.${name} downloads cannot be checked. Keep a migrated copy, and read it with file().`,
      notes: [howToCopy(name, url, cluster)],
      field: `data.http.${name}`,
    });

  for (const { node, header, attributes } of blocks) {
    const [keyword, type, name = ""] = header;
    if (keyword !== "data" || type !== "http") continue;
    const expression = attributes.get("url");
    const url = expression ? spelling(expression, definitions) : "${url}";
    // What applies a YAML download may be in another file of the module.
    if (applied.delete(`data.http.${name}`) || /\.ya?ml($|[?#])/.test(url)) warn(expression ?? node, name, url);
  }
  for (const [address, use] of applied) {
    if (address.startsWith("data.http.")) warn(use, address.slice("data.http.".length), `\${${address}.url}`);
  }
  return notices;
}

function howToCopy(name: string, url: string, cluster: Cluster): string {
  const file = /\/(\w[\w.-]*\.ya?ml)(?:$|[?#])/.exec(url)?.[1] ?? `${name.replace(/\W/g, "_")}.yaml`;
  const source = `${url.startsWith("-") ? "--url " : ""}'${url.replaceAll("'", "'\\''")}'`;
  const command = `curl -fsSL ${/[[{]/.test(url) ? "-g " : ""}${source} | manifix --target ${cluster.release} > ${file}`;
  const filling = url.includes("${") ? ", fill in each ${…} and run" : "";
  return `To make the copy${filling}: ${command}`;
}

function definitionsIn(blocks: readonly Block[]): Definitions {
  const definitions = new Map<string, Node[]>();
  for (const { header, attributes } of blocks) {
    const [keyword, label] = header;
    const fallback = attributes.get("default");
    if (keyword === "locals") for (const [name, value] of attributes) definitions.set(`local.${name}`, [value]);
    if (keyword === "data" && label !== "http") definitions.set(header.join("."), [...attributes.values()]);
    if (keyword === "variable" && fallback) definitions.set(`var.${label}`, [fallback]);
  }
  return definitions;
}

/** Every address whose value flows into an applied manifest, with its first use. */
function appliedAddresses(blocks: readonly Block[], definitions: Definitions): Map<string, Node> {
  const uses = new Map<string, Node>();
  const pending = blocks
    .filter(({ header: [keyword, type = ""] }) => keyword === "resource" && APPLIERS.has(type))
    .flatMap(({ attributes }) => CONTENT.flatMap((name) => attributes.get(name) ?? []));
  for (const node of pending) {
    if (node.type !== "variable_expr") {
      if (!isManifest(node)) pending.push(...node.namedChildren);
      continue;
    }
    const address = addressAt(node);
    if (uses.has(address)) continue;
    uses.set(address, node);
    pending.push(...(definitions.get(address) ?? []));
  }
  return uses;
}

/** A download inside a manifest that is written out is one of its values, such as an address. */
function isManifest(node: Node): boolean {
  if (node.type === "heredoc_template") return node.text.includes("apiVersion");
  return node.type === "object" && entriesOf(node).has("apiVersion");
}

function addressAt(variable: Node): string {
  let address = variable.text;
  let step = variable.nextNamedSibling;
  for (let steps = address === "data" ? 2 : 1; steps > 0 && step?.type === "get_attr"; steps--) {
    address += step.text;
    step = step.nextNamedSibling;
  }
  return address;
}

/** A string expression with this file's locals and defaults written out; the rest stays as `${…}`. */
function spelling(expression: Node, definitions: Definitions, depth = 0): string {
  const literal = literalOf(expression);
  if (literal !== undefined) return literal;
  const [definition] = definitions.get(expression.text) ?? [];
  // Locals may refer to each other in a circle.
  if (definition && depth < 4) return spelling(definition, definitions, depth + 1);
  const [template] = childrenOfType(childrenOfType(expression, "template_expr")[0], "quoted_template");
  if (!template) return `\${${expression.text.replace(/\s+/g, " ")}}`;
  const texts = template.namedChildren.slice(1, -1).map((part) => {
    const [inner] = childrenOfType(part, "expression");
    return inner ? spelling(inner, definitions, depth) : decodeEscapes(part.text);
  });
  return texts.join("");
}
