import { dirname, resolve } from "node:path";
import { packs } from "../../transforms/packs.ts";
import type { Severity, Transform } from "../plugin/index.ts";
import { type ConfigReader, configReader } from "./config-reader.ts";
import type { Excluded } from "./find.ts";
import { patternsOf } from "./gitignore.ts";
import type { Override, Rules } from "./overrides.ts";
import { displayName, within } from "./paths.ts";
import { checkOption, findCheck, findTransform, parseTarget } from "./settings.ts";

const RULE_KEYS = ["target", "strict", "transforms", "severity", "packs"];
export const CONFIG_KEYS = ["$schema", ...RULE_KEYS, "overrides", "crds", "baseline", "plugins", "ignore"];
export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

export interface Config {
  /** Absolute. The config's paths start here. */
  readonly folder: string;
  readonly plugins: readonly string[];
  /** These two are paths from the working directory. */
  readonly crds: readonly string[];
  readonly baseline: string | undefined;
  readonly excluded: Excluded;
  /**
   * What it says about transforms, which can be checked only once the plugins are loaded. When some were not,
   * an unknown name may be theirs, and is skipped.
   */
  rules(known: readonly Transform[], allLoaded: boolean): { base: Rules; overrides: Override[] };
}

export function readConfig(file: string): Config {
  const reader = configReader(file);
  const { fields, isEmpty, items, reject, text, texts } = reader;
  const top = fields(reader.root, "the config", CONFIG_KEYS);
  const folder = dirname(resolve(file));
  const fromHere = (path: string) => displayName(resolve(folder, path)) || ".";
  const matcher = (lines: readonly string[]): Excluded => {
    const patterns = patternsOf(lines);
    return (name, isFolder) => {
      const path = lines.length > 0 && within(folder, resolve(name));
      return !!path && patterns.ignores(isFolder ? `${path}/` : path);
    };
  };

  return {
    folder,
    plugins: texts(top.get("plugins"), "plugins"),
    crds: texts(top.get("crds"), "crds").map(fromHere),
    baseline: isEmpty(top.get("baseline")) ? undefined : fromHere(text(top.get("baseline"), "baseline")),
    excluded: matcher(texts(top.get("ignore"), "ignore")),
    rules: (known, allLoaded) => ({
      base: readRules(top, reader, known, allLoaded),
      overrides: items(top.get("overrides"), "overrides").map((node) => {
        const override = fields(node, "an override", ["paths", ...RULE_KEYS]);
        // In .gitignore's patterns a leading ./ matches nothing.
        const paths = texts(override.get("paths"), "paths").map((path) => path.replace(/^(!?)\.\//, "$1/"));
        if (paths.length === 0) reject(node, "an override needs paths, such as paths: [clusters/old/]");
        const matches = matcher(paths);
        return { covers: (name) => matches(name, false), rules: readRules(override, reader, known, allLoaded) };
      }),
    }),
  };
}

function readRules(nodes: Map<string, unknown>, reader: ConfigReader, known: readonly Transform[], allLoaded: boolean) {
  const { at, boolean, entries, isMap, items, reject, text } = reader;
  const optional = <T>(key: string, read: (node: unknown, key: string) => T) =>
    nodes.get(key) ? read(nodes.get(key), key) : undefined;
  const mayBePlugin = (id: string) =>
    !allLoaded && !/^syntax(?:\/|$)/.test(id) && !known.some(({ name }) => name === id.split("/")[0]);
  const byCheck = (key: string) =>
    entries(nodes.get(key), key)
      .filter(({ name }) => !mayBePlugin(name))
      .map((entry) => ({ ...entry, transform: at(entry.key, () => findCheck(entry.name, known)) }));

  const switches = new Map<string, boolean>();
  const options: Record<string, Record<string, string>> = {};
  for (const { name, value, transform } of byCheck("transforms")) {
    const takesOptions = name === transform.name;
    if (!takesOptions || !isMap(value)) {
      switches.set(name, boolean(value, name, takesOptions ? "true, false or a map of options" : undefined));
      continue;
    }
    switches.set(name, true);
    const settings = entries(value, name).map((option) => {
      const setting = text(option.value, option.name);
      at(option.key, () => checkOption(transform, option.name, setting));
      return [option.name, setting];
    });
    options[name] = Object.fromEntries(settings);
  }

  const severities = byCheck("severity").map(({ name, value }) => {
    const severity = SEVERITIES.find((each) => each === text(value, name));
    return [name, severity ?? reject(value, `the severity of ${name} must be error, warning or note`)] as const;
  });
  const readPack = (node: unknown, name = text(node, "an item of packs")) =>
    at(node, () => findTransform(name, packs, "pack").name);
  const readTarget = (node: unknown, written = text(node, "target")) => at(node, () => parseTarget(written));

  return {
    target: optional("target", (node) => readTarget(node)),
    strict: optional("strict", boolean),
    packs: optional("packs", items)?.map((node) => readPack(node)),
    switches,
    options,
    severities: new Map(severities),
  } satisfies Rules;
}
