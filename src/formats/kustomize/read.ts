import { posix } from "node:path";
import { get, listAt, stringAt } from "../../yaml/values.ts";
import { type Documents, readActions, readFieldSpecs, readPlugin } from "./actions.ts";
import { KUSTOMIZATION_NAMES, type Kustomization, type Piece } from "./model.ts";
import { documentsIn, inlineDocuments, itemsAt, objectsIn } from "./pieces.ts";

/** Reads the kustomizations in these folders, and all that they include. */
export function readKustomizations(
  folders: Iterable<string>,
  read: (file: string) => string | undefined,
): Kustomization[] {
  // A file that two kustomizations name must give both the same pieces.
  const documents = new Map<string, Piece[] | undefined>();
  const objects = new Map<Piece, Piece[]>();
  const kustomizations = new Map<string, Kustomization | undefined>();

  function documentsOf(file: string): Piece[] | undefined {
    if (!documents.has(file)) {
      const text = read(file);
      documents.set(file, text === undefined ? undefined : documentsIn(text, file));
    }
    return documents.get(file);
  }

  function objectsOf(document: Piece): Piece[] {
    const found = objects.get(document) ?? objectsIn(document);
    objects.set(document, found);
    return found;
  }

  function kustomizationIn(folder: string): Kustomization | undefined {
    if (kustomizations.has(folder)) return kustomizations.get(folder);
    // Marked first, so that a circle of bases ends.
    kustomizations.set(folder, undefined);
    const root = KUSTOMIZATION_NAMES.flatMap((name) => documentsOf(posix.join(folder, name)) ?? [])[0];
    // Flux's Kustomization is an object for a cluster, and is often given the same file name.
    if (root && get(root.value, "spec") === undefined) kustomizations.set(folder, kustomization(folder, root));
    return kustomizations.get(folder);
  }

  function kustomization(folder: string, root: Piece): Kustomization {
    const files = [root.file];
    const pathOf = (entry: Piece) => posix.join(folder, String(entry.value), ".");
    const named: Documents = (entry) => {
      if (typeof entry?.value !== "string") return [];
      if (/\n|^\s*[{[]/.test(entry.value)) return inlineDocuments(entry);
      files.push(pathOf(entry));
      return documentsOf(pathOf(entry)) ?? [];
    };

    let unseen = listAt(root.value, "helmCharts").length > 0 ? "a Helm chart" : undefined;
    const inputs = ["resources", "bases", "components"]
      .flatMap((key) => itemsAt(root, key))
      .flatMap((entry): (Piece | Kustomization)[] => {
        if (documentsOf(pathOf(entry))?.length) return named(entry).flatMap(objectsOf);
        const base = kustomizationIn(pathOf(entry));
        if (!base) unseen ??= String(entry.value);
        return base ? [base] : [];
      });

    const { fieldSpecs, namespaceFields } = readFieldSpecs(itemsAt(root, "configurations").flatMap(named));
    const plugins = itemsAt(root, "transformers").flatMap((entry) => {
      const nested = kustomizationIn(pathOf(entry));
      if (!nested) return named(entry);
      files.push(...nested.files);
      return nested.inputs.filter((input) => "value" in input);
    });
    const actions = [
      ...readActions(root, named, namespaceFields),
      ...plugins.flatMap((plugin) => readPlugin(plugin, named)),
    ];
    const component = stringAt(root.value, "kind") === "Component";
    return { file: root.file, component, inputs, actions, fieldSpecs, unseen, files };
  }

  for (const folder of folders) kustomizationIn(folder);
  return [...kustomizations.values()].filter((found) => !!found);
}
