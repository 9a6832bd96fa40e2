// Runs one transform over one document, and gathers what it reports.

import type { Context, Field, Path, ReportDetails, Severity, Transform } from "../plugin/index.ts";
import { FRAGMENT, maskAction } from "../template/masks.ts";
import { maskPlaceholders } from "../template/placeholders.ts";
import { remembered } from "../text/remembered.ts";
import { OPERATIONS, type Operation } from "../yaml/edit/operations.ts";
import { isObjectEdit, type ObjectEdit } from "./additions.ts";
import { type ChosenCheck, checkAbout, checkOf } from "./checks.ts";
import { envelopeFaults } from "./envelope.ts";
import { WrittenField } from "./field.ts";
import { parseFields } from "./gathered.ts";
import type { Reading } from "./reading.ts";
import type { WrittenResource } from "./resource.ts";
import { asTransformError, type Settings, TransformError } from "./types.ts";

export interface Report {
  /** Which of the document's readings it was made in. */
  readonly branch: number;
  readonly resource: WrittenResource;
  readonly field: WrittenField;
  readonly check: ChosenCheck;
  readonly message: string;
  readonly details: ReportDetails;
  readonly severity: Severity;
  readonly fix: "safe" | "unsafe" | null;
  readonly edits: readonly (Operation | ObjectEdit)[];
  /** The collections that the transform went through, unaware that a template supplies more of them. */
  unseen: readonly Path[] | undefined;
}

const SEVERITIES: readonly unknown[] = ["error", "warning", "note"];
const NO_OPTIONS = Object.freeze({});

/**
 * `unchecked` takes the reasons that the transform gives for not checking an object, by the object's id. `isSorted`
 * says that the transform is known to concern every object here.
 */
export function gatherReports(
  transform: Transform,
  readings: readonly Reading[],
  unchecked: Map<string, string>,
  isSorted: boolean,
): Report[] {
  const reports: Report[] = [];
  for (let branch = 0; branch < readings.length; branch++) {
    const reading = readings[branch] as Reading;
    const { root, resources, around } = reading;
    const { config, file } = around.source;
    try {
      for (let index = 0; index < resources.length; index++) {
        const resource = resources[index] as WrittenResource;
        if (!isSorted && !resource.concerned(around.settings.transforms).includes(transform)) continue;
        const before = reports.length;
        reading.unseen = undefined;
        transform.resource(resource, createContext(transform, resource, branch, reports, unchecked));
        if (reading.hasPlaceholders) noteUnseen(resource, reports.slice(before));
      }
      if (config && root.isMap) {
        transform.configFile?.(root, config, createContext(transform, root, branch, reports, unchecked));
      }
    } catch (cause) {
      throw cause instanceof TransformError ? cause : asTransformError(transform, file, cause);
    }
  }
  return reports;
}

function noteUnseen({ reading, path: own }: WrittenResource, reports: readonly Report[]): void {
  const unseen = [...(reading.unseen?.values() ?? [])].flatMap((path) => (path ? [path.slice(own.length)] : []));
  for (const report of reports) report.unseen = unseen;
}

/** The engine's own findings about a document, each made by the check that adopts its topic. */
export function envelopeReports(readings: readonly Reading[]): Report[] {
  const reports: Report[] = [];
  for (let branch = 0; branch < readings.length; branch++) {
    const reading = readings[branch] as Reading;
    for (const fault of envelopeFaults(reading)) {
      const check = checkAbout(fault.topic, reading.around.settings);
      const details = { check: check?.id.split("/")[1], ...fault };
      if (check) reports.push(validated(check.transform, reading.root, branch, fault.field, fault.message, details));
    }
  }
  return reports;
}

function createContext(
  transform: Transform,
  resource: WrittenResource,
  branch: number,
  reports: Report[],
  unchecked: Map<string, string>,
): Context {
  const { settings, section, objects } = resource.reading.around;
  const { syntax } = section;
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
    parse: (text) => parseFields(text, settings),
    notChecked: (reason) => void (resource.isChecked || unchecked.set(resource.id, String(reason))),
    checked: () => {
      resource.isChecked = true;
    },
    report: (field, message, details = {}) =>
      void reports.push(validated(transform, resource, branch, field, message, details)),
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

/** A plugin written in JavaScript has had no type check. */
function validated(
  transform: Transform,
  resource: WrittenResource,
  branch: number,
  field: Field,
  message: string,
  details: ReportDetails,
): Report {
  const check = checkOf(transform, transform.checks && details.check);
  if (check.id !== transform.name && !check.declared) throw new Error(`${details.check} is not among its \`checks\``);
  const { safe, unsafe, severity = check.declared?.severity ?? "warning", warnings, notes } = details;
  if (!isFieldOf(resource, field)) throw new Error("report() takes a field of the resource first");
  if (typeof message !== "string" || message === "") throw new Error("report() takes a message after the field");
  if (!SEVERITIES.includes(severity)) throw new Error(`the severity must be ${SEVERITIES.join(", ")} or left out`);
  if (safe && unsafe) throw new Error("a finding has a safe fix or an unsafe one, not both");
  const edits = safe ?? unsafe ?? [];
  if (!Array.isArray(edits) || !edits.every(isEdit)) {
    throw new Error("a fix is a list of edits from a field's methods, such as [field.set(value)]");
  }
  if (warnings && !warnings.every((each) => isFieldOf(resource, each.field) && typeof each.message === "string")) {
    throw new Error("each warning has a field of the resource and a message");
  }
  if (notes !== undefined && !(Array.isArray(notes) && notes.every((note) => typeof note === "string"))) {
    throw new Error("the notes are a list of strings");
  }
  const fix = edits.length === 0 ? null : safe ? "safe" : "unsafe";
  return { branch, resource, field, check, message, details, severity, fix, edits, unseen: undefined };
}

function isFieldOf({ reading }: WrittenResource, field: unknown): field is WrittenField {
  return field instanceof WrittenField && field.reading === reading;
}

function isEdit(edit: Operation): boolean {
  return (OPERATIONS.includes(edit?.op) || isObjectEdit(edit)) && Array.isArray(edit.path);
}
