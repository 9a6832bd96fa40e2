// Runs one transform over one document, and gathers what it reports.

import type { Cluster, Context, Field, Path, ReportDetails, Severity, Transform } from "../plugin/index.ts";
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
import { type Settings, TransformError } from "./types.ts";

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
  unseen?: readonly Path[];
}

const SEVERITIES: readonly unknown[] = ["error", "warning", "note"];
const NO_OPTIONS = Object.freeze({});
/** The objects that a transform has held to their schema. An edit makes new ones. */
const checked = new WeakSet<WrittenResource>();

/** `unchecked` takes the reasons that the transform gives for not checking an object, by the object's id. */
export function gatherReports(
  transform: Transform,
  readings: readonly Reading[],
  unchecked: Map<string, string>,
): Report[] {
  const reports: Report[] = [];
  for (let branch = 0; branch < readings.length; branch++) {
    const reading = readings[branch] as Reading;
    const { source } = reading.around;
    try {
      for (const resource of reading.resources) {
        if (!concerns(transform, resource)) continue;
        const before = reports.length;
        reading.unseen = undefined;
        transform.resource(resource, createContext(transform, resource, branch, reports, unchecked));
        if (reading.hasPlaceholders) noteUnseen(resource, reports.slice(before));
      }
      const { root } = reading;
      if (source.config && root.isMap) {
        transform.configFile?.(root, source.config, createContext(transform, root, branch, reports, unchecked));
      }
    } catch (cause) {
      const problem = cause instanceof Error ? cause.message : String(cause);
      throw new TransformError(transform.name, source.file, problem, { cause });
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
  readings.forEach((reading, branch) => {
    for (const fault of envelopeFaults(reading)) {
      const check = checkAbout(fault.topic, reading.around.settings);
      const details = { check: check?.id.split("/")[1], ...fault };
      if (check) reports.push(validated(check.transform, reading.root, branch, fault.field, fault.message, details));
    }
  });
  return reports;
}

type Answers = Map<Transform, boolean>;
/** By cluster, by kind and by version. */
const concerned = new WeakMap<Cluster, Map<string, Map<string, Answers>>>();

export function concerns(transform: Transform, resource: WrittenResource): boolean {
  if (!transform.concerns) return true;
  resource.concerned ??= answersFor(resource);
  let answer = resource.concerned.get(transform);
  if (answer === undefined) {
    answer = transform.concerns(
      resource.apiVersion ?? "",
      resource.kind ?? "",
      resource.reading.around.settings.cluster,
    );
    resource.concerned.set(transform, answer);
  }
  return answer;
}

function answersFor({ apiVersion = "", kind = "", reading }: WrittenResource): Answers {
  const byKind = remembered(concerned, reading.around.settings.cluster, () => new Map());
  return remembered(
    remembered(byKind, kind, () => new Map()),
    apiVersion,
    () => new Map(),
  );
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
    notChecked: (reason) => void (checked.has(resource) || unchecked.set(resource.id, String(reason))),
    checked: () => void checked.add(resource),
    report: (field, message, details = {}) =>
      void reports.push(validated(transform, resource, branch, field, message, details)),
  };
}

/** By the options that the user chose, and by transform. */
const filledOptions = new WeakMap<object, Map<Transform, Context["options"]>>();

function optionsOf(transform: Transform, settings: Settings): Context["options"] {
  return remembered(
    remembered(filledOptions, settings.options ?? NO_OPTIONS, () => new Map()),
    transform,
    () => {
      const chosen = settings.options?.[transform.name];
      return Object.fromEntries(
        Object.entries(transform.options ?? {}).map(([key, option]) => [key, chosen?.[key] ?? option.default]),
      );
    },
  );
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
  const { safe, unsafe, severity = check.declared?.severity ?? "warning", warnings = [], notes = [] } = details;
  const isOwn = (each: unknown): each is WrittenField =>
    each instanceof WrittenField && each.reading === resource.reading;
  if (!isOwn(field)) throw new Error("report() takes a field of the resource first");
  if (typeof message !== "string" || message === "") throw new Error("report() takes a message after the field");
  if (!SEVERITIES.includes(severity)) throw new Error(`the severity must be ${SEVERITIES.join(", ")} or left out`);
  if (safe && unsafe) throw new Error("a finding has a safe fix or an unsafe one, not both");
  const edits = safe ?? unsafe ?? [];
  const isEdit = (edit: Operation) => (OPERATIONS.includes(edit?.op) || isObjectEdit(edit)) && Array.isArray(edit.path);
  if (!Array.isArray(edits) || !edits.every(isEdit)) {
    throw new Error("a fix is a list of edits from a field's methods, such as [field.set(value)]");
  }
  if (!warnings.every((warning) => isOwn(warning.field) && typeof warning.message === "string")) {
    throw new Error("each warning has a field of the resource and a message");
  }
  if (!Array.isArray(notes) || !notes.every((note) => typeof note === "string")) {
    throw new Error("the notes are a list of strings");
  }
  const fix = edits.length === 0 ? null : safe ? "safe" : "unsafe";
  return { branch, resource, field, check, message, details, severity, fix, edits };
}
