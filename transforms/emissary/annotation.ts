// Ambassador's first way of configuration: flat YAML documents in an annotation of a Service or an Ingress.

import { type Context, type Field, Migration, type Resource } from "../../src/plugin/index.ts";
import { annotationsOf } from "../shared/values.ts";
import { CURRENT, KINDS } from "./operator.ts";
import { OBJECT_NAME } from "./values.ts";

const ANNOTATION = "getambassador.io/config";
const MOVE_BY_HAND = `Move each of its documents to an object of ${CURRENT}, with its settings under spec.`;
const SEPARATOR = /^---[ \t]*(?=#|$)\n?/m;
const TOP_LEVEL_KEY = /^["']?([\w-]+)["']?[ \t]*:(?=\s|$)/;

/** An action that writes whole lines, whose indentation would no longer fit. */
const STRUCTURAL_ACTION = /^\s*\{[{%]|\bn?indent\b/m;

/** Other objects, and Emissary itself, refer to these by name. */
const NAMED_KINDS = /^(Module|TLSContext|\w+Resolver)$/;

/** What only `ambassador/v0` read, and what replaced it. */
const V0_FIELDS = [
  ["allowed_headers", "allowed_request_headers and allowed_authorization_headers"],
  ["rate_limits", "labels"],
] as const;

function annotationOf(resource: Field): Field {
  return resource.at("metadata", "annotations", ANNOTATION);
}

export function hasOldAnnotation(resource: Resource): boolean {
  if (!annotationsOf(resource.value)[ANNOTATION]) return false;
  return /apiVersion["']?:\s*["']?(ambassador\/|getambassador\.io\/v[0-2])/.test(annotationOf(resource).text ?? "");
}

/** The documents in the annotation. Undefined if they cannot be read. */
export function annotatedDocuments(resource: Resource, context: Context): Field[] | undefined {
  const { value } = annotationOf(resource);
  return typeof value === "string" ? context.parse(value)?.filter((document) => document.state !== "absent") : [];
}

/** Makes an object of each document, at its old version. It is then migrated like any other. */
export function liftAnnotation(resource: Resource, context: Context): void {
  const annotation = annotationOf(resource);
  const cause = `The ${ANNOTATION} annotation is written for Ambassador 1.`;
  const migration = new Migration(resource, context, { cause, check: "annotation" });
  const documents = annotatedDocuments(resource, context) ?? [];
  const texts = documentTexts(annotation.text ?? "");
  const isWhole = !annotation.conditional && !annotation.parent?.conditional && !migration.isPatched(annotation);
  if (!isWhole || documents.length !== texts.length || STRUCTURAL_ACTION.test(annotation.text ?? "")) {
    migration.block(MOVE_BY_HAND, annotation);
  } else {
    const objects = documents.map((document, index) => asObject(migration, document, texts[index] ?? ""));
    const isAlone = annotation.parent?.entries().length === 1 && annotation.parent.fragments().length === 0;
    const removal = (isAlone ? (annotation.parent ?? annotation) : annotation).remove();
    migration.change(
      annotation,
      `move its documents to objects of ${CURRENT}`,
      removal,
      ...objects.map((text) => resource.addObject(text)),
    );
    migration.risk("Check that no other object has one of their names.");
  }
  migration.report();
}

/** A part that holds only comments stays with the next document, or with the last. */
function documentTexts(text: string): string[] {
  const texts: string[] = [];
  let comments = "";
  for (const part of text.split(SEPARATOR).map((each) => `${each.trimEnd()}\n`.replace(/^\s*\n/, ""))) {
    comments += part;
    if (!/^\s*[^#\s]/m.test(part)) continue;
    texts.push(comments);
    comments = "";
  }
  return texts.map((each, index) => (index === texts.length - 1 ? each + comments : each));
}

function asObject(migration: Migration, document: Field, text: string): string {
  const owner = migration.resource.at("metadata");
  const annotation = annotationOf(migration.resource);
  const kind = document.at("kind").string ?? "";
  const version = document.at("apiVersion").string ?? "";
  const name = document.at("name");
  const blocks = topLevelBlocks(text);
  const isFlat = blocks.size === document.entries().length && !blocks.has("metadata") && !blocks.has("spec");
  if (!isFlat || !KINDS.has(kind) || !/^(ambassador|getambassador\.io)\/\w+$/.test(version) || !name.exists) {
    migration.block(MOVE_BY_HAND, annotation);
    return "";
  }
  for (const [key, successor] of V0_FIELDS) {
    if (version.endsWith("/v0") && blocks.has(key))
      migration.block(`Emissary has no ${key}. Replace it with ${successor}.`, annotation);
  }

  const take = (key: string) => {
    const block = blocks.get(key);
    blocks.delete(key);
    return block;
  };
  // A document could have any name, but an object needs a DNS name. Placeholders stay as they are.
  const asDnsName = (spelling: string) =>
    spelling.replace(/\{\{.*?\}\}|\$\{.*?\}|\$\w+|([^{$]+)/g, (all, plain) =>
      plain ? all.toLowerCase().replace(/[^a-z0-9.-]+/g, "-") : all,
    );
  const written = name.text ?? "";
  const renamed = name.opaque ? asDnsName(written) : asDnsName(written).replace(/^[-.]+|[-.]+$/g, "");
  if ((renamed !== written && NAMED_KINDS.test(kind)) || (!name.opaque && !OBJECT_NAME.test(renamed))) {
    migration.block(`The name of its ${kind} is not a DNS name. Change it, and whatever refers to it.`, annotation);
  }
  const head =
    (take("apiVersion") ?? "").replace(
      new RegExp(`(?<=^["']?apiVersion.*)${version}`, "m"),
      version === CURRENT ? CURRENT : "getambassador.io/v2",
    ) + take("kind");
  const nameLine = (take("name") ?? "").replace(
    /^(["']?name["']?[ \t]*:)(.*)/m,
    (_, key, rest) => key + rest.replace(written, () => renamed),
  );
  // Emissary gave each document the namespace and the labels of the object that held it.
  const namespace = take("namespace") ?? inherited(migration, owner.at("namespace"));
  const labels =
    take("metadata_labels")?.replace(/^metadata_labels/m, "labels") ?? inherited(migration, owner.at("labels"));
  const spec = blocks.size > 0 ? `spec:\n${indented([...blocks.values()].join(""))}` : "spec: {}\n";
  return `${head}metadata:\n${indented(nameLine + namespace + labels)}${spec}`;
}

/** The lines of each top-level key, with the comments above it. */
function topLevelBlocks(text: string): Map<string, string> {
  const blocks = new Map<string, string>();
  let key = "";
  let comments = "";
  for (const line of text.split(/(?<=\n)/)) {
    comments += line;
    if (line.startsWith("#")) continue;
    key = TOP_LEVEL_KEY.exec(line)?.[1] ?? key;
    blocks.set(key, (blocks.get(key) ?? "") + comments);
    comments = "";
  }
  if (comments) blocks.set(key, blocks.get(key) + comments);
  return blocks;
}

/** The owner's namespace or labels, as lines of YAML. */
function inherited(migration: Migration, field: Field): string {
  if (field.state === "absent" || !field.exists) return "";
  // A word of six letters or more cannot be read as a boolean or as null.
  const scalar = ({ text = "", opaque, quoted }: Field) =>
    (opaque && !quoted) || /^[a-z][\w./-]{5,}$/i.test(text) ? text : opaque ? `"${text}"` : JSON.stringify(text);
  if (field.key === "namespace") return `namespace: ${scalar(field)}\n`;
  const labels = field.entries().filter((label) => !label.conditional);
  if (field.opaque || field.fragments().length > 0 || labels.length < field.entries().length) {
    migration.note("The labels that a template writes are not copied. Add those that a Host's mappingSelector needs.");
  }
  return labels.length > 0 ? `labels:\n${labels.map((label) => `  ${label.key}: ${scalar(label)}\n`).join("")}` : "";
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
