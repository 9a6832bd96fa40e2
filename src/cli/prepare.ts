import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../engine/types.ts";
import type { Transform } from "../plugin/index.ts";
import type { Config } from "../run/config.ts";
import type { Log } from "../run/errors.ts";
import type { Excluded } from "../run/find.ts";
import type { Job } from "../run/jobs.ts";
import { relativeTo, upFrom } from "../run/paths.ts";
import { allTransforms, type Choices, chooseSettings, targetNote } from "../run/settings.ts";
import type { Flags } from "./flags.ts";
import { divertStrayOutput } from "./output.ts";
import { substitutes } from "./usage.ts";

export interface Prepared {
  readonly settings: Settings;
  /** Every transform that could be chosen. */
  readonly known: readonly Transform[];
  readonly excluded: Excluded;
  /** Puts a time limit on a job, when outside plugins take part. */
  watch(job: Job): Job;
}

/** Joins the flags with the config, the plugins and the variables. Each is loaded only if it is used. */
export async function prepare(flags: Flags, note: Log["note"]): Promise<Prepared> {
  const file = flags.config ?? (flags["no-config"] ? undefined : findConfig());
  const config = file === undefined ? undefined : (await import("../run/config.ts")).readConfig(file);
  const withheld = !flags.config && !flags["trust-config"] && !!config?.plugins.length;
  if (withheld) note(`the plugins in ${file} were not run: add --trust-config if you trust their code`);

  const watchdog = await startPlugins(flags, withheld ? undefined : config);
  const plugins = watchdog?.plugins;
  const known = allTransforms(plugins);
  const configured = config?.choices(known, !withheld);
  const { only, skip = [], with: asked = [] } = flags;
  const settings = chooseSettings({
    target: flags.target ?? config?.target,
    unsafe: flags.unsafe,
    only,
    skip: [...skip, ...(configured?.skip ?? []).filter((name) => !only?.includes(name) && !asked.includes(name))],
    with: only ? asked : [...asked, ...(configured?.with ?? [])],
    plugins,
    options: withFlagOptions(configured?.options, flags),
    variables: await variablesFor(flags),
  });
  const aboutTarget = targetNote(settings);
  if (aboutTarget) note(aboutTarget);
  return { settings, known, excluded: config?.excluded ?? (() => false), watch: watchdog?.watch ?? ((job) => job) };
}

function findConfig(): string | undefined {
  const folders = [...upFrom(process.cwd())];
  const found = folders
    .flatMap((folder) => [join(folder, ".manifix.yaml"), join(folder, ".manifix.yml")])
    .find(existsSync);
  return found && relativeTo(".", found);
}

async function startPlugins(flags: Flags, config: Config | undefined) {
  const requests = [
    ...(config?.plugins.map((name) => ({ name, from: config.folder })) ?? []),
    ...(flags.plugin?.map((name) => ({ name, from: process.cwd() })) ?? []),
  ];
  if (requests.length === 0) return undefined;
  divertStrayOutput();
  const { loadPlugins } = await import("../run/plugins.ts");
  const { createWatchdog } = await import("../run/watchdog.ts");
  return createWatchdog(await loadPlugins(requests));
}

/** Some flags are short for a transform's options. */
function withFlagOptions(configured: Choices["options"], flags: Flags): Choices["options"] {
  const options = { ...configured };
  for (const [transform, option, value] of [
    ["removed-api", "defaults", flags.defaults],
    ["removed-api", "selector", flags.selector],
    ["env", "vars", flags.vars?.join(",")],
    ["env", "unset", flags.unset],
  ] as const) {
    if (value !== undefined) options[transform] = { ...options[transform], [option]: value };
  }
  return options;
}

async function variablesFor(flags: Flags): Promise<Settings["variables"]> {
  if (!substitutes(flags)) return undefined;
  const { env = false, dotenv = [], set = [] } = flags;
  return (await import("../run/variables.ts")).loadVariables({ env, dotenv, set });
}
