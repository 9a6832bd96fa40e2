// Joins the config, its overrides and the flags into the settings for each file.

import { checksOf, checkWithId, isOn, severityOf } from "../engine/checks.ts";
import { resultOf } from "../engine/result.ts";
import type { Result, Settings } from "../engine/types.ts";
import type { Severity, Transform } from "../plugin/index.ts";
import { remembered } from "../text/remembered.ts";
import { allTransforms, type Choices, chooseSettings, findCheck, isOptional } from "./settings.ts";

/** What a config, or one of its overrides, says about checks. A name is a transform's or a check's. */
export interface Rules {
  readonly target?: string | undefined;
  readonly strict?: boolean | undefined;
  readonly packs?: readonly string[] | undefined;
  readonly switches: ReadonlyMap<string, boolean>;
  readonly options: NonNullable<Settings["options"]>;
  readonly severities: ReadonlyMap<string, Severity>;
}

export interface Override {
  covers(file: string): boolean;
  readonly rules: Rules;
}

export interface SettingsByPath {
  /** First those of files that no override covers, then those of each override alone. */
  readonly all: readonly [Settings, ...Settings[]];
  /** Whether a check is on for a file. */
  runs(file: string, check: string): boolean;
  /** Whether overrides turn off for a file a check that is on for others. */
  exempts(file: string, check: string): boolean;
  /** The settings for files that are fixed as one. `adjust` then gives each file's findings their own severities. */
  of(files: readonly string[]): { readonly settings: Settings; adjust(result: Result): Result };
}

export function settingsByPath(
  flags: Choices,
  base: Rules | undefined,
  overrides: readonly Override[],
): SettingsByPath {
  const known = allTransforms(flags.plugins);
  const made = new Map<string, { choices: Choices; settings: Settings }>();
  function under(applying: readonly Override[]) {
    const key = applying.map((override) => overrides.indexOf(override)).join();
    return remembered(made, key, () => {
      const choices = choicesOf(flags, [...(base ? [base] : []), ...applying.map(({ rules }) => rules)], known);
      return { choices, settings: chooseSettings(choices) };
    });
  }
  const forFile = (file: string) => under(overrides.filter(({ covers }) => covers(file)));
  const runs = (file: string, id: string) => isOnUnder(forFile(file).settings, id);
  const isOff = ({ file, check }: { file: string; check: string }) => !runs(file, check);

  const plain = { settings: under([]).settings, adjust: (result: Result) => result };
  const all = [plain.settings, ...overrides.map((override) => under([override]).settings)] as const;

  return {
    all,
    runs,
    exempts: (file, id) => !runs(file, id) && all.some((settings) => isOnUnder(settings, id)),
    of(files) {
      if (overrides.length === 0) return plain;
      const [first = under([]), ...others] = new Set(files.map(forFile));
      if (others.length === 0) return { settings: first.settings, adjust: plain.adjust };
      const isOlder = (a: typeof first, b: typeof first) => !a.settings.cluster.atLeast(b.settings.cluster.release);
      const oldest = others.reduce((a, b) => (isOlder(b, a) ? b : a), first);
      const each = [first, ...others].map(({ choices }) => choices);
      return {
        settings: { ...chooseSettings(widest(oldest.choices, each)), isKnown: isOff },
        adjust(result) {
          const { settings } = forFile(result.file);
          const findings = result.findings.flatMap((finding) => {
            if (finding.applied || finding.consequence) return finding;
            const check = checkWithId(finding.check, settings);
            return check && isOn(check, settings)
              ? { ...finding, severity: severityOf(check, finding.severity, settings) }
              : [];
          });
          return resultOf({ ...result, findings });
        },
      };
    },
  };
}

function isOnUnder(settings: Settings, id: string): boolean {
  const check = checkWithId(id, settings);
  return check !== undefined && isOn(check, settings);
}

/** A chart or Kustomize tree that overrides split runs every check that any of its files wants, for the oldest target. */
function widest(oldest: Choices, all: readonly Choices[]): Choices {
  const isShared = ([name, severity]: [string, Severity]) => all.every((each) => each.severities?.[name] === severity);
  return {
    ...oldest,
    with: all.flatMap((each) => each.with ?? []),
    skip: oldest.skip?.filter((name) => all.every(({ skip }) => skip?.includes(name))),
    strict: all.every(({ strict }) => strict),
    severities: Object.fromEntries(Object.entries(oldest.severities ?? {}).filter(isShared)),
  };
}

/** A later layer wins over an earlier one, and the flags win over all. */
function choicesOf(flags: Choices, layers: readonly Rules[], known: readonly Transform[]): Choices {
  const { only, skip = [], with: asked = [] } = flags;
  const last = <Key extends keyof Rules>(key: Key) => layers.findLast((layer) => layer[key] !== undefined)?.[key];
  const named = [...(only ?? []), ...asked];
  // Naming a transform in a flag turns it on, and leaves alone what the config says of its checks.
  const switches = new Map([
    ...merged(layers.map((layer) => layer.switches)),
    ...named.map((name) => [name, true] as const),
  ]);

  const off = [...switches.keys()].flatMap((name) => {
    if (switches.get(name)) return [];
    const ids = name.includes("/") ? [] : checksOf(findCheck(name, known)).map(({ id }) => id);
    return ids.some((id) => switches.get(id)) ? ids.filter((id) => !switches.get(id)) : name;
  });
  const on = [...switches.keys()].filter((name) => switches.get(name) && isOptional(findCheck(name, known)));

  const options: Record<string, Record<string, string>> = {};
  for (const layer of [...layers, flags]) {
    for (const [name, values] of Object.entries(layer.options ?? {})) options[name] = { ...options[name], ...values };
  }
  return {
    ...flags,
    target: flags.target ?? last("target"),
    strict: flags.strict ?? last("strict"),
    skip: [...skip, ...off],
    with: only ? asked : [...asked, ...on, ...(last("packs") ?? [])],
    severities: Object.fromEntries(merged(layers.map((layer) => layer.severities))),
    options,
  };
}

/** What a layer says of a transform replaces what earlier layers said of its checks. */
function merged<Value>(layers: readonly ReadonlyMap<string, Value>[]): Map<string, Value> {
  const all = new Map<string, Value>();
  for (const layer of layers) {
    for (const name of all.keys()) if (layer.has(name.split("/")[0] as string)) all.delete(name);
    for (const [name, value] of layer) all.set(name, value);
  }
  return all;
}
