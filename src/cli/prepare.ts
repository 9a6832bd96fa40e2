import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FindingIdentity, Settings } from "../engine/types.ts";
import { targetCaveat } from "../kube/cluster.ts";
import type { Transform } from "../plugin/index.ts";
import type { Baseline } from "../run/baseline.ts";
import type { Config } from "../run/config.ts";
import { type Log, refuse } from "../run/errors.ts";
import type { Excluded } from "../run/find.ts";
import type { Job } from "../run/jobs.ts";
import { type SettingsByPath, settingsByPath } from "../run/overrides.ts";
import { CONFIG_NAMES, relativeTo, upFrom } from "../run/paths.ts";
import { allTransforms, type Choices } from "../run/settings.ts";
import { remembered } from "../text/remembered.ts";
import { type Flags, OPTION_FLAGS } from "./flags.ts";
import { divertPluginOutput } from "./plugin-output.ts";
import { substitutes } from "./usage.ts";

export interface Prepared {
  /** Every transform that could be chosen. */
  readonly known: readonly Transform[];
  /** The module of each plugin. */
  readonly pluginFiles: readonly string[];
  /**
   * First the settings of files that no override covers. The run's objects are gathered under those, so they also know
   * which fixes are withheld in any file.
   */
  readonly allSettings: SettingsByPath["all"];
  readonly excluded: Excluded;
  readonly baseline: Baseline | undefined;
  /** A job with its own settings, and a time limit when outside plugins take part. */
  ready(job: Job): Job & { readonly settings: Settings };
  /** The settings of a file that is a job by itself. */
  settingsOf(file: string): Settings;
  /** Whether a check is on for a file. */
  runs: SettingsByPath["runs"];
}

/** Joins the flags with the config, the plugins, the variables and the baseline. Each is loaded only if it is used. */
export async function prepare(flags: Flags, note: Log["note"]): Promise<Prepared> {
  const { config, trusted, plugins, pluginFiles, watch } = await loadConfig(flags, note, divertPluginOutput);
  const known = allTransforms(plugins);
  const { base, overrides = [] } = config?.rules(known, trusted) ?? {};
  const { target, unsafe, strict, only, skip, with: asked } = flags;
  const choices: Choices = {
    ...{ target, unsafe, strict, only, skip, with: asked, plugins },
    options: optionsOf(flags),
    variables: await variablesFor(flags),
    crds: await referenceTexts([...(config?.crds ?? []), ...(flags.crds ?? [])], "CustomResourceDefinition", note),
    live: await referenceTexts(flags.live ?? [], "object", note),
  };
  const byPath = settingsByPath(choices, base, overrides);
  for (const caveat of new Set(byPath.all.map(({ cluster }) => targetCaveat(cluster)))) if (caveat) note(caveat);

  const baselinePath = flags.baseline ?? (flags["no-baseline"] ? undefined : config?.baseline);
  const updating = flags["update-baseline"] ?? false;
  if (updating && !baselinePath)
    refuse("--update-baseline needs a file. Add --baseline FILE, or baseline to the config.");
  const baseline = baselinePath ? (await import("../run/baseline.ts")).openBaseline(baselinePath, updating) : undefined;
  // Substitution was asked for outright, so no baseline holds it back.
  const substituting = choices.variables ? known.filter((each) => each.substitutes).map(({ name }) => name) : [];
  const inBaseline = (identity: FindingIdentity) =>
    !substituting.includes(identity.check.split("/")[0] as string) && Boolean(baseline?.isKnown(identity));
  const made = new WeakMap<Settings, Settings>();
  const withBaseline = (settings: Settings) => {
    if (!baseline) return settings;
    return remembered(made, settings, () => {
      return { ...settings, isKnown: (identity) => settings.isKnown?.(identity) || inBaseline(identity) };
    });
  };
  const [plain, ...overridden] = byPath.all;
  const isWithheld = (identity: FindingIdentity) =>
    byPath.exempts(identity.file, identity.check) || inBaseline(identity);

  return {
    known,
    pluginFiles,
    allSettings: [{ ...plain, isKnown: isWithheld }, ...overridden],
    excluded: config?.excluded ?? (() => false),
    baseline,
    runs: byPath.runs,
    settingsOf: (file) => withBaseline(byPath.of([file]).settings),
    ready(job) {
      const { inputs, fix } = watch(job);
      const { settings, adjust } = byPath.of(inputs.map(({ name }) => name));
      return { inputs, settings: withBaseline(settings), fix: (each) => fix(each).map(adjust) };
    },
  };
}

/** The config, and the plugins that it and the flags name. */
export async function loadConfig(flags: Flags, note: Log["note"], beforePlugins?: () => void) {
  const file = flags.config ?? (flags["no-config"] ? undefined : findConfig());
  const config = file === undefined ? undefined : (await import("../run/config.ts")).readConfig(file);
  const trusted = Boolean(flags.config || flags["trust-config"] || !config?.plugins.length);
  if (!trusted) note(`the plugins in ${file} were not run. Add --trust-config if you trust their code.`);
  const watchdog = await startPlugins(flags, trusted ? config : undefined, beforePlugins);
  return {
    config,
    trusted,
    plugins: watchdog?.plugins,
    pluginFiles: watchdog?.files ?? [],
    watch: watchdog?.watch ?? ((job: Job) => job),
  };
}

function findConfig(): string | undefined {
  const folders = [...upFrom(process.cwd())];
  const found = folders.flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name))).find(existsSync);
  return found && relativeTo(".", found);
}

async function startPlugins(flags: Flags, config: Config | undefined, before: (() => void) | undefined) {
  const requests = [
    ...(config?.plugins.map((name) => ({ name, from: config.folder })) ?? []),
    ...(flags.plugin?.map((name) => ({ name, from: process.cwd() })) ?? []),
  ];
  if (requests.length === 0) return undefined;
  before?.();
  const { loadPlugins } = await import("../run/plugins.ts");
  const { createWatchdog } = await import("../run/watchdog.ts");
  const files: string[] = [];
  return { ...createWatchdog(await loadPlugins(requests, files)), files };
}

/** What `--option` sets, and the flags that are short for it. */
function optionsOf(flags: Flags): Choices["options"] {
  const options = new Map<string, Record<string, string>>();
  const set = (transform: string, name: string, value: string) =>
    options.set(transform, { ...options.get(transform), [name]: value });
  for (const written of flags.option ?? []) {
    const [, transform, name = "", value = ""] = /^([^.=]+)\.([^=]+)=(.*)$/s.exec(written) ?? [];
    set(transform ?? refuse(`--option takes TRANSFORM.NAME=VALUE, not "${written}".`), name, value);
  }
  for (const { transform, name } of OPTION_FLAGS) {
    const value = (flags as Record<string, unknown>)[name];
    if (value !== undefined) set(transform, name, String(value));
  }
  return Object.fromEntries(options);
}

async function variablesFor(flags: Flags): Promise<Settings["variables"]> {
  if (!substitutes(flags)) return undefined;
  const { env = false, dotenv = [], set = [] } = flags;
  return (await import("../run/variables.ts")).loadVariables({ env, dotenv, set });
}

async function referenceTexts(
  paths: readonly string[],
  what: "CustomResourceDefinition" | "object",
  note: Log["note"],
) {
  return paths.length > 0 ? (await import("../run/references.ts")).readReferences(paths, what, note) : undefined;
}
