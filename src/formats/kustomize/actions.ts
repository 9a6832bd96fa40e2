import { get, isList, isMap, listAt, mapAt, stringAt } from "../../yaml/values.ts";
import type { Action, Piece, Reference, Rename, Stamp } from "./model.ts";
import { inlineDocuments, itemsAt, objectsIn, pieceAt } from "./pieces.ts";

/** The documents of the file that a piece names, or of the YAML that it holds. */
export type Documents = (entry: Piece | undefined) => Piece[];

/** What a kustomization does to its objects, in the order of Kustomize's built-in transformers. */
export function readActions(root: Piece, documents: Documents, namespaceFields: readonly string[]): Action[] {
  const text = (key: string) => stringAt(root.value, key);
  const labels = itemsAt(root, "labels").map((entry) => {
    const selectors = get(entry.value, "includeSelectors") === true;
    return stamp(
      "labels",
      pieceAt(entry, "pairs"),
      selectors,
      selectors || get(entry.value, "includeTemplates") === true,
    );
  });
  return [
    ...itemsAt(root, "patchesStrategicMerge").flatMap((entry) => patches(documents(entry), undefined)),
    ...itemsAt(root, "patches").flatMap((entry) => patchEntry(entry, documents)),
    { ...rename(text("namePrefix"), text("nameSuffix"), text("namespace")), namespaceFields },
    ...labels.flat(),
    ...stamp("labels", pieceAt(root, "commonLabels"), true, true),
    ...stamp("annotations", pieceAt(root, "commonAnnotations"), false, false),
    ...itemsAt(root, "patchesJson6902").flatMap((entry) => patchEntry(entry, documents)),
    ...replacements(root, documents),
    ...itemsAt(root, "vars").flatMap((entry) =>
      reference(anyCase(entry, "objref"), anyCase(anyCase(entry, "fieldref"), "fieldpath")),
    ),
  ];
}

/** What one of the built-in plugins does when it is listed under `transformers`. */
export function readPlugin(plugin: Piece, documents: Documents): Action[] {
  const text = (...path: string[]) => stringAt(plugin.value, ...path);
  const specs = itemsAt(plugin, "fieldSpecs");
  const reaches = (field: string) => specs.some((spec) => stringAt(spec.value, "path")?.includes(field));
  const references = specs.map(fieldSpec);
  switch (text("kind")) {
    case "PatchTransformer":
    case "PatchJson6902Transformer":
      return patchEntry(plugin, documents);
    case "PatchStrategicMergeTransformer": {
      const inline = inlineDocuments(pieceAt(plugin, "patches"));
      return patches([...itemsAt(plugin, "paths").flatMap(documents), ...inline], undefined);
    }
    case "ReplacementTransformer":
      return replacements(plugin, documents);
    case "LabelTransformer":
      return [...references, ...stamp("labels", pieceAt(plugin, "labels"), reaches("selector"), reaches("template"))];
    case "NamespaceTransformer":
      return [...references, rename("", "", text("metadata", "namespace"))];
    default:
      return [...references, rename(text("prefix"), text("suffix"), undefined)];
  }
}

/** The field specs of the files under `configurations`. */
export function readFieldSpecs(configurations: Piece[]): { fieldSpecs: Reference[]; namespaceFields: string[] } {
  const specs = configurations.flatMap((file) =>
    Object.keys(mapAt(file.value)).flatMap((section) =>
      itemsAt(file, section).flatMap((spec) => [spec, ...itemsAt(spec, "fieldSpecs")]),
    ),
  );
  const namespaces = configurations.flatMap((file) => listAt(file.value, "namespace"));
  return {
    fieldSpecs: specs.map(fieldSpec),
    namespaceFields: namespaces.flatMap((spec) => stringAt(spec, "path") ?? []),
  };
}

function patchEntry(entry: Piece, documents: Documents): Action[] {
  // Before Kustomize 3.1, `patches` listed files.
  if (!isMap(entry.value)) return patches(documents(entry), undefined);
  const inline = inlineDocuments(pieceAt(entry, "patch") ?? pieceAt(entry, "jsonOp"));
  return patches([...documents(pieceAt(entry, "path")), ...inline], pieceAt(entry, "target"));
}

function patches(documents: Piece[], target: Piece | undefined): Action[] {
  return documents.flatMap((document): Action[] => {
    if (isList(document.value)) return target ? [{ type: "json", patch: document, target }] : [];
    return objectsIn(document).map((patch) => ({ type: "merge", patch, target }));
  });
}

function replacements(owner: Piece, documents: Documents): Reference[] {
  return itemsAt(owner, "replacements")
    .flatMap((entry) => [entry, ...documents(pieceAt(entry, "path"))])
    .flatMap((entry) => (isList(entry.value) ? itemsAt(entry) : [entry]))
    .flatMap((entry) => [
      ...reference(pieceAt(entry, "source"), pieceAt(entry, "source", "fieldPath")),
      ...itemsAt(entry, "targets").flatMap((target) => [
        ...reference(pieceAt(target, "select"), pieceAt(target, "fieldPaths")),
        ...itemsAt(target, "reject").flatMap((rejected) => reference(rejected, undefined)),
      ]),
    ]);
}

function reference(target: Piece | undefined, fields: Piece | undefined): Reference[] {
  return target ? [{ type: "reference", target, fields, separator: "." }] : [];
}

function fieldSpec(spec: Piece): Reference {
  return { type: "reference", target: spec, fields: pieceAt(spec, "path"), separator: "/" };
}

function stamp(type: Stamp["type"], pairs: Piece | undefined, selectors: boolean, templates: boolean): Stamp[] {
  const map = mapAt(pairs?.value);
  return Object.keys(map).length > 0 ? [{ type, pairs: map, selectors, templates }] : [];
}

function rename(prefix: string | undefined, suffix: string | undefined, namespace: string | undefined): Rename {
  return { type: "rename", prefix: prefix ?? "", suffix: suffix ?? "", namespace, namespaceFields: [] };
}

/** Kustomize reads keys in any case, and the keys of a var are commonly written in several. */
function anyCase(piece: Piece | undefined, key: string): Piece | undefined {
  return pieceAt(piece, Object.keys(mapAt(piece?.value)).find((written) => written.toLowerCase() === key) ?? key);
}
