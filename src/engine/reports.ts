// What a transform reports about an object.
import type { Field, Path, ReportDetails, Severity, Transform } from "../plugin/index.ts";
import { OPERATIONS, type Operation } from "../yaml/edit/operations.ts";
import { isObjectEdit, type ObjectEdit } from "./additions.ts";
import { type ChosenCheck, checkAbout, checkOf } from "./checks.ts";
import { envelopeFaults } from "./envelope.ts";
import { WrittenField } from "./field.ts";
import type { Reading } from "./reading.ts";
import type { WrittenResource } from "./resource.ts";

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

/** A plugin written in JavaScript has had no type check. */
export function validated(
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
