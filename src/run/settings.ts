import { checks, migrations } from "../../transforms/index.ts";
import { packs } from "../../transforms/packs.ts";
import { checkOf, checksOf, isOn } from "../engine/checks.ts";
import { liveLookup, objectsByKind } from "../engine/gathered.ts";
import { syntax } from "../engine/syntax.ts";
import type { Settings, Source } from "../engine/types.ts";
import { loneTemplate } from "../formats/helm/template.ts";
import { createCluster } from "../kube/cluster.ts";
import type { Severity, Transform } from "../plugin/index.ts";
import { suggest } from "../text/suggest.ts";
import { UsageError } from "./errors.ts";

export { variableUses } from "../../transforms/index.ts";

/** What a user asked for, through flags, a config file or the library. */
export interface Choices {
  /** `1.31`, `v1.31.1` or `v1.31.1-eks-1`. Default: the newest release verified against a real server. */
  readonly target?: string | undefined;
  readonly unsafe?: boolean | undefined;
  readonly strict?: boolean | undefined;
  /** Transforms or checks. Only these run, and the packs in `with`. A pack named here needs no `with`. */
  readonly only?: readonly string[] | undefined;
  readonly skip?: readonly string[] | undefined;
  /** The packs to turn on, and the transforms or checks whose fixes wait to be asked for. */
  readonly with?: readonly string[] | undefined;
  /** By a transform's name or a check's id. */
  readonly severities?: Readonly<Record<string, Severity>> | undefined;
  /** Texts that hold CustomResourceDefinitions. They are read, and not fixed. */
  readonly crds?: readonly Source[] | undefined;
  /** Texts that hold objects as the cluster has them. */
  readonly live?: readonly Source[] | undefined;
  readonly plugins?: readonly Transform[] | undefined;
  /** By transform, then by option. */
  readonly options?: Settings["options"];
  /** Turns substitution on, whatever `only` and `skip` say. */
  readonly variables?: ReadonlyMap<string, string> | undefined;
}

const OLDEST_MINOR = 16;

const builtIn = [...migrations, ...packs, ...checks];

export function chooseSettings(choices: Choices): Settings {
  const { only, skip = [], with: asked = [], options = {}, variables, strict, severities, crds, live } = choices;
  const known = allTransforms(choices.plugins);
  for (const name of [...(only ?? []), ...skip, ...Object.keys(severities ?? {})]) findCheck(name, known);
  for (const name of asked) findCheck(name, known.filter(isOptional), "pack");
  for (const [name, values] of Object.entries(options)) {
    const transform = findTransform(name, known);
    for (const [option, value] of Object.entries(values)) checkOption(transform, option, value);
  }

  const base: Settings = {
    cluster: createCluster(choices.target === undefined ? undefined : parseTarget(choices.target)),
    transforms: [],
    plugins: known.filter((each) => !builtIn.includes(each)),
    checks,
    selection: { only, skip, with: asked, strict, severities, known },
    options,
    unsafe: choices.unsafe ?? false,
    variables,
    templateOf: (file, text) => loneTemplate(file, text, base.cluster),
    // Every key is there from the start, so that V8 sees all settings as one shape.
    dormant: [],
    ...{ objects: undefined, given: undefined, live: undefined, accept: undefined, isKnown: undefined },
  };
  const allowed = known.filter((each) =>
    [checkOf(each, undefined), ...checksOf(each)].some((check) => isOn(check, base)),
  );
  const isAsked = ({ name }: Transform) => asked.some((each) => each.split("/")[0] === name);
  const dormant = only ? [] : allowed.filter((each) => packs.includes(each) && !isAsked(each));
  return {
    ...base,
    transforms: allowed.filter((each) => !dormant.includes(each)),
    dormant,
    given: crds && objectsByKind(crds, base),
    live: live && liveLookup(live, base),
  };
}

/** `--with` turns on a pack, or the fixes that wait to be asked for. */
export function isOptional(transform: Transform): boolean {
  return packs.includes(transform) || checksOf(transform).some(({ declared }) => declared?.onRequest);
}

/** The transform that a name or a check's id belongs to. */
export function findCheck(id: string, among: readonly Transform[], noun = "transform"): Transform {
  const [name = "", ...rest] = id.split("/");
  const transform = name === syntax.name && noun !== "pack" ? syntax : findTransform(name, among, noun);
  const ids = checksOf(transform).map((check) => check.id);
  if (rest.length > 0 && !ids.includes(id)) throw new UsageError(`unknown check "${id}": ${suggest(id, ids)}`);
  return transform;
}

/** Every transform that can be chosen, in the order that they run. */
export function allTransforms(plugins: readonly Transform[] = []): Transform[] {
  const outside = new Set(plugins.filter((plugin) => !builtIn.includes(plugin)));
  // A plugin replaces a built-in transform of the same name, so that a new built-in cannot break it.
  const stays = (each: Transform) => outside.has(each) || ![...outside].some(({ name }) => name === each.name);
  const all = [...migrations, ...packs, ...outside, ...checks].filter(stays);
  const twice = all.find(({ name }, index) => all.findIndex((other) => other.name === name) !== index);
  if (twice) throw new UsageError(`two transforms are named ${twice.name}: give one of them another name`);
  return all;
}

export function findTransform(name: string, among: readonly Transform[], noun = "transform"): Transform {
  const found = among.find((transform) => transform.name === name);
  if (found) return found;
  const names = among.map((transform) => transform.name);
  throw new UsageError(`unknown ${noun} "${name}": ${suggest(name, names)}`);
}

export function checkOption({ name, options = {} }: Transform, option: string, value: string): void {
  if (!Object.hasOwn(options, option)) {
    throw new UsageError(`unknown option "${option}" of ${name}: ${suggest(option, Object.keys(options))}`);
  }
  if (typeof value !== "string") throw new UsageError(`the option ${option} of ${name} must be a string`);
  const choices = options[option]?.choices;
  if (choices && !choices.includes(value)) {
    throw new UsageError(`the option ${option} of ${name} cannot be "${value}": choose from ${choices.join(", ")}`);
  }
}

/** Returns the release, such as `1.31`. */
export function parseTarget(target: string): string {
  // A number has already lost the zero of 1.30.
  if (typeof target !== "string") throw new UsageError('the target must be a string, such as "1.30"');
  const minor = /^v?1\.(0|[1-9]\d{0,2})(?:\.(?:\d+|x))?(?:[-+][\w.+-]*)?$/i.exec(target.trim())?.[1];
  if (minor === undefined) {
    throw new UsageError(`the target "${target}" is not a Kubernetes release: write it like 1.31 or v1.31.1`);
  }
  if (Number(minor) < OLDEST_MINOR) {
    const lostZero = /^[2-9]$/.test(minor) ? `; for 1.${minor}0, put the number in quotes where it is set` : "";
    throw new UsageError(`the target ${target} is too old: the oldest supported is 1.${OLDEST_MINOR}${lostZero}`);
  }
  return `1.${minor}`;
}
