// Runs one transform over documents, one at a time, and gathers what it reports.
import type { Context, Transform } from "../plugin/index.ts";
import { FRAGMENT, maskAction } from "../template/masks.ts";
import { maskPlaceholders } from "../template/placeholders.ts";
import { remembered } from "../text/remembered.ts";
import { checkOf } from "./checks.ts";
import type { WrittenField } from "./field.ts";
import { parseFields } from "./gathered.ts";
import { isLeftAlone } from "./left-alone.ts";
import type { Reading, Surroundings } from "./reading.ts";
import { type Report, validated } from "./reports.ts";
import type { WrittenResource } from "./resource.ts";
import { asTransformError, type Settings, TransformError } from "./types.ts";

const NO_OPTIONS = Object.freeze({});
const NO_REPORTS: readonly Report[] = [];

/** The object that a transform is looking at. */
interface Turn {
  resource: WrittenResource;
  branch: number;
  /** Why an object was not checked, by its id. */
  unchecked: Map<string, string>;
}

export class Inquiry {
  private readonly reports: Report[] = [];
  private latest: { readonly around: Surroundings; readonly turn: Turn; readonly context: Context } | undefined =
    undefined;

  /** All its documents have the same settings. A plugin may keep a context, and so gets a new one for each object. */
  constructor(
    readonly transform: Transform,
    readonly isPlugin: boolean,
  ) {}

  /** `isConcerned` says that the transform is known to concern every object here. */
  gather(readings: readonly Reading[], unchecked: Turn["unchecked"], isConcerned: boolean): readonly Report[] {
    const { transform, reports } = this;
    for (let branch = 0; branch < readings.length; branch++) {
      const reading = readings[branch] as Reading;
      const { root, resources, around } = reading;
      const { config, file } = around.source;
      try {
        for (let index = 0; index < resources.length; index++) {
          const resource = resources[index] as WrittenResource;
          if (!isConcerned && !resource.concerned(around.settings.transforms).includes(transform)) continue;
          const before = reports.length;
          reading.unseen = undefined;
          transform.resource(resource, this.contextFor(resource, branch, unchecked));
          if (reading.hasPlaceholders) noteUnseen(resource, reports.slice(before));
        }
        if (config && root.isMap) transform.configFile?.(root, config, this.contextFor(root, branch, unchecked));
      } catch (cause) {
        throw cause instanceof TransformError ? cause : asTransformError(transform, file, cause);
      }
    }
    return reports.length === 0 ? NO_REPORTS : reports.splice(0);
  }

  private contextFor(resource: WrittenResource, branch: number, unchecked: Turn["unchecked"]): Context {
    const { around } = resource.reading;
    const { latest } = this;
    const fits = latest?.around.objects === around.objects && latest?.around.section.syntax === around.section.syntax;
    if (latest && fits && !this.isPlugin) {
      latest.turn.resource = resource;
      latest.turn.branch = branch;
      latest.turn.unchecked = unchecked;
      return latest.context;
    }
    const turn = { resource, branch, unchecked };
    this.latest = { around, turn, context: createContext(this.transform, around, turn, this.reports) };
    return this.latest.context;
  }
}

function noteUnseen({ reading, path: own }: WrittenResource, reports: readonly Report[]): void {
  const unseen = [...(reading.unseen?.values() ?? [])].flatMap((path) => (path ? [path.slice(own.length)] : []));
  for (const report of reports) report.unseen = unseen;
}

function createContext(transform: Transform, around: Surroundings, turn: Turn, reports: Report[]): Context {
  const { settings, objects } = around;
  const { syntax } = around.section;
  return {
    cluster: settings.cluster,
    options: transform.options ? optionsOf(transform, settings) : NO_OPTIONS,
    variables: settings.variables,
    syntax,
    placeholder: (text) =>
      /^\{\{-.*\bnindent \d+ \}\}$/.test(text) ? FRAGMENT + maskAction(text) : maskPlaceholders(text, syntax),
    objects(kind, about) {
      const { gathers = [] } = transform;
      if (typeof gathers !== "function" && !gathers.includes(kind)) throw new Error(`add ${kind} to its \`gathers\``);
      return objects?.(kind, about) ?? [];
    },
    isLeftAlone: (field, check) => isLeftAlone(field as WrittenField, checkOf(transform, check)),
    parse: (text) => parseFields(text, settings),
    notChecked(reason) {
      if (!turn.resource.isChecked) turn.unchecked.set(turn.resource.id, String(reason));
    },
    checked() {
      turn.resource.isChecked = true;
    },
    report(field, message, details = {}) {
      reports.push(validated(transform, turn.resource, turn.branch, field, message, details));
    },
  };
}

/** By the options that the user chose, and by transform. */
const filledOptions = new WeakMap<object, Map<Transform, Context["options"]>>();

function optionsOf(transform: Transform, settings: Settings): Context["options"] {
  const all = settings.options ?? NO_OPTIONS;
  let filled = filledOptions.get(all)?.get(transform);
  if (filled) return filled;
  const chosen = settings.options?.[transform.name];
  filled = Object.fromEntries(
    Object.entries(transform.options ?? {}).map(([key, option]) => [key, chosen?.[key] ?? option.default]),
  );
  remembered(filledOptions, all, () => new Map()).set(transform, filled);
  return filled;
}
