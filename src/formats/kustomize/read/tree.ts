// Reads kustomizations, and the files and folders that they list.
import { posix } from "node:path";
import { get, stringAt } from "../../../yaml/values.ts";
import {
  type Action,
  type Generator,
  KUSTOMIZATION_NAMES,
  type Kustomization,
  type Unmodelled,
  type UnseenSource,
  YAML_OR_JSON,
} from "../model.ts";
import {
  type LoadDocuments,
  readActions,
  readTransformer,
  readVar,
  unmodelledPlugin,
  unreadable,
  withoutCredentials,
} from "./actions.ts";
import { readConfiguration } from "./configurations.ts";
import { readGenerator } from "./generators.ts";
import { documentsIn, inlineDocuments, itemsAt, objectsIn, type Snippet, settingOf, textOf } from "./snippets.ts";

const REMOTE = /^(?:[a-z+]+:\/\/|git(?:@|::)|[\w-]+(?:\.[\w-]+)+[:/][\w-]+\/)/i;
const GENERATED_KINDS = ["ConfigMap", "Secret"] as const;

/** The parsed documents of each file, by its text. A caller keeps one to read a tree again after a few changes. */
export type ParseCache = Map<string, { readonly text: string; readonly documents: Snippet[] | undefined }>;

/** Reads the kustomizations in these folders, and all that they include. */
export function readKustomizations(
  folders: Iterable<string>,
  read: (file: string) => string | undefined,
  {
    cache = new Map(),
    resolve = (folder) => folder,
  }: { cache?: ParseCache; resolve?: (folder: string) => string } = {},
): Kustomization[] {
  const reader = new TreeReader(read, cache, resolve);
  for (const folder of folders) reader.kustomizationIn(folder);
  // The map grows as bases are found, so a long chain needs no recursion.
  return Array.from(reader.found.values(), (each) => Object.assign(each, reader.contentsOf(each.root)));
}

class TreeReader {
  /** By folder. Each has only its first three properties until `contentsOf` has read the rest. */
  readonly found = new Map<string, Kustomization>();

  constructor(
    private readonly read: (file: string) => string | undefined,
    private readonly cache: ParseCache,
    private readonly resolve: (folder: string) => string,
  ) {}

  kustomizationIn(folder: string): Kustomization | undefined {
    const root = this.found.has(folder) ? undefined : this.rootIn(folder);
    if (root) {
      const isComponent = textOf(root.value, "kind") === "Component";
      this.found.set(folder, { file: root.file, root, isComponent } as Kustomization);
    }
    return this.found.get(folder);
  }

  contentsOf(root: Snippet): Omit<Kustomization, "file" | "root" | "isComponent"> {
    const files = [root.file];
    const unseen: UnseenSource[] = [];
    /** What it does not model among its inputs, which comes before its actions. */
    const gaps: Unmodelled[] = [];
    const entries = new Map<Kustomization, Snippet>();
    const pathOf = (path: unknown) => posix.join(posix.dirname(root.file), String(path), ".");
    const load: LoadDocuments = (entry) => {
      if (typeof entry.value !== "string") return undefined;
      if (isInline(entry)) return inlineDocuments(entry);
      files.push(pathOf(entry.value));
      return this.documentsOf(pathOf(entry.value));
    };
    const include = (entry: Snippet) => {
      const included = this.kustomizationIn(this.resolve(pathOf(entry.value)));
      if (included) entries.set(included, entry);
      return included;
    };
    const pluginsIn = (entry: Snippet) => load(entry)?.flatMap(objectsIn) ?? this.pluginsIn(pathOf(entry.value), files);

    const resources = [...itemsAt(root, "resources"), ...itemsAt(root, "bases")].flatMap(
      (entry): (Snippet | Kustomization)[] => {
        const found = load(entry)?.flatMap(objectsIn) ?? include(entry);
        if (!found) unseen.push(unseenResource(entry));
        return [found ?? []].flat();
      },
    );

    const components = itemsAt(root, "components").flatMap((entry) => {
      const component = include(entry);
      if (component) return [component];
      const source = unseenResource(entry, "component");
      gaps.push({ type: "unmodelled", description: source.description });
      unseen.push(source);
      return [];
    });

    const readBeside = (path: string) => this.read(pathOf(path));
    const generators: Generator[] = GENERATED_KINDS.flatMap((kind) =>
      itemsAt(root, `${kind}Generator`).map((entry) =>
        readGenerator(kind, entry, settingOf(root.value, "generatorOptions"), readBeside),
      ),
    );
    for (const entry of [...itemsAt(root, "helmCharts"), ...itemsAt(root, "helmChartInflationGenerator")])
      unseen.push({ entry, description: `a Helm chart in ${root.file}`, isRemote: true, mayConfigure: false });
    for (const entry of pluginEntries(root, "generators")) {
      for (const plugin of pluginsIn(entry) ?? [undefined]) {
        const isBuiltIn = stringAt(plugin?.value, "apiVersion") === "builtin";
        const kind = GENERATED_KINDS.find((each) => isBuiltIn && get(plugin?.value, "kind") === `${each}Generator`);
        if (plugin && kind) {
          generators.push(readGenerator(kind, plugin, undefined, readBeside));
          continue;
        }
        const gap = plugin ? unmodelledPlugin(plugin) : unreadable("generator", entry);
        unseen.push({ entry, description: gap.description, isRemote: true, mayConfigure: false });
        // What it generates may be merged into an object that is already there.
        gaps.push({ ...gap, reaches: (object) => GENERATED_KINDS.some((each) => get(object, "kind") === each) });
      }
    }

    const fieldSpecs = itemsAt(root, "configurations").flatMap((entry) => {
      const documents = load(entry);
      if (!documents) gaps.push(unreadable("unreadable configuration", entry));
      return documents?.flatMap(readConfiguration) ?? [];
    });
    const plugins = (key: string, actionsOf: (plugin: Snippet) => Action[]) =>
      pluginEntries(root, key).flatMap(
        (entry) => pluginsIn(entry)?.flatMap(actionsOf) ?? [unreadable(`${key} entry`, entry)],
      );
    const builtIn = [...gaps, ...readActions(root, load)];
    const actions = [
      ...builtIn,
      ...plugins("transformers", (plugin) => readTransformer(plugin, load)),
      // A validator changes nothing, but may fail the build over a fix.
      ...plugins("validators", (plugin) => [unmodelledPlugin(plugin)]),
    ];
    const embedded = generators.flatMap(({ paths }) => paths.filter((path) => YAML_OR_JSON.test(path)).map(pathOf));
    const vars = itemsAt(root, "vars").flatMap(readVar);
    return {
      resources,
      generators,
      components,
      actions,
      firstPlugin: builtIn.length,
      fieldSpecs,
      vars,
      unseen,
      entries,
      embedded,
      files: [...files, ...embedded],
    };
  }

  /** The plugins that a folder's kustomization lists. Undefined if it does more than list files. */
  private pluginsIn(folder: string, files: string[]): Snippet[] | undefined {
    const root = this.rootIn(folder);
    if (!root) return undefined;
    const listed = itemsAt(root, "resources").map(({ value }) => posix.join(folder, String(value)));
    files.push(root.file, ...listed);
    const documents = listed.map((file) => this.documentsOf(file));
    const onlyLists = Object.keys(root.value ?? {}).every((key) => /^(apiVersion|kind|metadata|resources)$/.test(key));
    return onlyLists && documents.every((each) => each !== undefined) ? documents.flat().flatMap(objectsIn) : undefined;
  }

  private rootIn(folder: string): Snippet | undefined {
    for (const name of KUSTOMIZATION_NAMES) {
      const root = this.documentsOf(posix.join(folder, name))?.find(({ value }) => value !== null);
      // Flux's Kustomization is an object for a cluster, and is often given the same file name.
      if (root) return get(root.value, "spec") === undefined ? root : undefined;
    }
    return undefined;
  }

  private documentsOf(file: string): Snippet[] | undefined {
    const text = this.read(file);
    if (text === undefined) return undefined;
    if (this.cache.get(file)?.text !== text) this.cache.set(file, { text, documents: documentsIn(text, file) });
    return this.cache.get(file)?.documents;
  }
}

function isInline({ value }: Snippet): boolean {
  return typeof value === "string" && /\n|^\s*[{[]/.test(value);
}

/** Kustomize runs the plugins that are written inline before those in files. */
function pluginEntries(root: Snippet, key: string): Snippet[] {
  return itemsAt(root, key).sort((a, b) => Number(isInline(b)) - Number(isInline(a)));
}

function unseenResource(entry: Snippet, folderKind = "base"): UnseenSource {
  const name = withoutCredentials(String(entry.value));
  const [isFile, isRemote] = [YAML_OR_JSON.test(name), REMOTE.test(name)];
  const description = `the ${isRemote ? "remote" : "unreadable"} ${isFile ? "file" : folderKind} ${name}`;
  return { entry, description, isRemote, mayConfigure: !isFile };
}
