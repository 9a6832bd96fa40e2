import { dirname, resolve } from "node:path";
import { isAlias, isMap, isScalar, isSeq, type Node, parseDocument } from "yaml";
import { packs } from "../../transforms/packs.ts";
import type { Transform } from "../plugin/index.ts";
import { decode } from "../text/encoding.ts";
import { positionsIn } from "../text/lines.ts";
import { suggest } from "../text/suggest.ts";
import { causeOf, UsageError } from "./errors.ts";
import type { Excluded } from "./find.ts";
import { patternsOf } from "./gitignore.ts";
import { within } from "./paths.ts";
import { readFile } from "./read.ts";
import { checkOption, findTransform, parseTarget } from "./settings.ts";

export const CONFIG_KEYS = ["$schema", "target", "transforms", "packs", "plugins", "ignore"];

export interface Config {
  /** Absolute. Plugins and ignored paths start here. */
  readonly folder: string;
  readonly target: string | undefined;
  readonly plugins: readonly string[];
  readonly excluded: Excluded;
  /**
   * What it says about transforms, which can be checked only once the plugins are loaded. When some were not,
   * an unknown name may be theirs, and is passed over.
   */
  choices(known: readonly Transform[], allLoaded: boolean): ConfigChoices;
}

interface ConfigChoices {
  readonly skip: string[];
  readonly with: string[];
  readonly options: Record<string, Record<string, string>>;
}

export function readConfig(file: string): Config {
  const { root, at, entries, items, text } = configReader(file);
  const top = new Map<string, unknown>();
  for (const { name, key, value } of entries(root, "the config")) {
    if (!CONFIG_KEYS.includes(name)) at(key, () => refuse(`unknown key "${name}": ${suggest(name, CONFIG_KEYS)}`));
    top.set(name, value);
  }
  const folder = dirname(resolve(file));
  const target = top.get("target");
  const ignored = patternsOf(items(top.get("ignore"), "ignore").map(({ name }) => name));
  const asked = items(top.get("packs"), "packs").map(({ name, key }) => {
    return at(key, () => findTransform(name, packs, "pack").name);
  });

  return {
    folder,
    target: target ? parseAt(target) : undefined,
    plugins: items(top.get("plugins"), "plugins").map(({ name }) => name),
    excluded(name, isFolder) {
      const path = within(folder, resolve(name));
      return !!path && ignored.ignores(isFolder ? `${path}/` : path);
    },
    choices(known, allLoaded) {
      const chosen: ConfigChoices = { skip: [], with: [...asked], options: {} };
      for (const { name, key, value } of entries(top.get("transforms"), "transforms")) {
        if (!allLoaded && !known.some((transform) => transform.name === name)) continue;
        const transform = at(key, () => findTransform(name, known));
        const on = isMap(value) || isOn(value, name);
        if (!on) chosen.skip.push(name);
        else if (packs.includes(transform)) chosen.with.push(name);
        if (!isMap(value)) continue;
        const options = entries(value, name).map((option) => {
          const setting = text(option.value, option.name);
          at(option.key, () => checkOption(transform, option.name, setting));
          return [option.name, setting];
        });
        chosen.options[name] = Object.fromEntries(options);
      }
      return chosen;
    },
  };

  function parseAt(node: unknown): string {
    const written = text(node, "target");
    return at(node, () => parseTarget(written));
  }

  function isOn(node: unknown, name: string): boolean {
    const written = isScalar(node) ? String(node.value).toLowerCase() : "";
    if (/^(?:true|on|yes|false|off|no)$/.test(written)) return /^(?:true|on|yes)$/.test(written);
    return at(node, () => refuse(`${name} must be true, false or a map of options`));
  }
}

function refuse(message: string): never {
  throw new UsageError(message);
}

/** Reads the nodes of a config. Each mistake is thrown with its line. */
function configReader(file: string) {
  const source = readText(file);
  // In the failsafe schema every scalar is a string, so `target: 1.30` keeps its zero.
  const document = parseDocument(source, { schema: "failsafe", prettyErrors: false });
  const refuseAt = (offset: number, message: string) => {
    const { line, column } = positionsIn(source)(offset);
    return refuse(`${file}:${line}:${column}: ${message}`);
  };
  const [fault] = document.errors;
  if (fault) refuseAt(fault.pos[0], fault.code === "MULTIPLE_DOCS" ? "a config is one document" : fault.message);

  function at<T>(node: unknown, check: () => T): T {
    try {
      return check();
    } catch (error) {
      return refuseAt((node as Node | null)?.range?.[0] ?? 0, causeOf(error));
    }
  }
  const isEmpty = (node: unknown) => !node || (isScalar(node) && /^(?:|~|null)$/.test(String(node.value)));
  const resolved = (node: unknown) =>
    isAlias(node)
      ? (node.resolve(document) ?? at(node, () => refuse("put a value that starts with * in quotes")))
      : node;

  function text(node: unknown, what: string): string {
    return isScalar(node) ? String(node.value) : at(node, () => refuse(`${what} must be a single value`));
  }
  function entries(node: unknown, what: string) {
    if (isEmpty(node)) return [];
    if (!isMap(node)) return at(node, () => refuse(`${what} must be a map, with a "name: value" on each line`));
    return node.items.map(({ key, value }) => ({ name: text(key, "a key"), key, value: resolved(value) }));
  }
  function items(node: unknown, what: string) {
    if (isEmpty(node)) return [];
    if (!isSeq(node)) return at(node, () => refuse(`${what} must be a list, such as [a, b]`));
    return node.items.map((item) => ({ name: text(resolved(item), `an item of ${what}`), key: item }));
  }
  return { root: document.contents, at, entries, items, text };
}

function readText(file: string): string {
  try {
    return decode(readFile(file, { mayBePipe: true }))?.text ?? refuse("it is not UTF-8 text");
  } catch (error) {
    return refuse(`cannot read the config ${file}: ${causeOf(error)}`);
  }
}
