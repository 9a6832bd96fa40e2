// Runs one transform over one document, and gathers what it reports.
import type { Context, Field, ReportDetails, Severity, Transform } from "../plugin/index.ts";
import { FRAGMENT, maskAction } from "../template/masks.ts";
import { maskPlaceholders } from "../template/placeholders.ts";
import { OPERATIONS, type Operation } from "../yaml/edit/operations.ts";
import { FieldView } from "./field.ts";
import type { Reading } from "./reading.ts";
import type { ResourceView } from "./resource.ts";
import { type Settings, TransformError } from "./types.ts";

/** One view of a document. */
export interface Subject {
  readonly reading: Reading;
  readonly resources: readonly ResourceView[];
}

export interface Report {
  readonly view: number;
  readonly resource: ResourceView;
  readonly field: FieldView;
  readonly message: string;
  readonly details: ReportDetails;
  readonly severity: Severity;
  readonly fix: "safe" | "unsafe" | null;
  readonly edits: readonly Operation[];
}

const SEVERITIES: readonly unknown[] = ["error", "warning", "note"];

export function gatherReports(
  transform: Transform,
  subjects: readonly Subject[],
  settings: Settings,
  file: string,
): Report[] {
  const reports: Report[] = [];
  const options = optionsOf(transform, settings);
  for (let view = 0; view < subjects.length; view++) {
    const { reading, resources } = subjects[view] as Subject;
    for (const resource of resources) {
      const context: Context = {
        cluster: settings.cluster,
        options,
        variables: settings.variables,
        syntax: reading.syntax,
        placeholder: (text) =>
          /^\{\{-.*\bnindent \d+ \}\}$/.test(text)
            ? FRAGMENT + maskAction(text)
            : maskPlaceholders(text, reading.syntax),
        report(field, message, details = {}) {
          reports.push({ view, resource, ...checked(field, message, details, reading) });
        },
      };
      try {
        transform.resource(resource, context);
      } catch (cause) {
        throw new TransformError(transform.name, file, cause instanceof Error ? cause.message : String(cause), {
          cause,
        });
      }
    }
  }
  return reports;
}

function optionsOf({ name, options }: Transform, settings: Settings): Context["options"] {
  const filled: Record<string, string | undefined> = {};
  for (const key in options) filled[key] = settings.options?.[name]?.[key] ?? options[key]?.default;
  return filled;
}

/** A plugin written in JavaScript has had no type check. */
function checked(field: Field, message: string, details: ReportDetails, reading: Reading) {
  const { safe, unsafe, severity = "warning", warnings = [] } = details;
  const isOwn = (each: unknown): each is FieldView => each instanceof FieldView && each.reading === reading;
  if (!isOwn(field)) throw new Error("report() takes a field of the resource first");
  if (typeof message !== "string" || message === "") throw new Error("report() takes a message after the field");
  if (!SEVERITIES.includes(severity)) throw new Error(`the severity must be ${SEVERITIES.join(", ")} or left out`);
  if (safe && unsafe) throw new Error("a finding has a safe fix or an unsafe one, not both");
  const edits = safe ?? unsafe ?? [];
  if (!Array.isArray(edits) || !edits.every((edit) => OPERATIONS.includes(edit?.op) && Array.isArray(edit.path))) {
    throw new Error("a fix is a list of edits from a field's methods, such as [field.set(value)]");
  }
  if (!warnings.every((warning) => isOwn(warning.field) && typeof warning.message === "string")) {
    throw new Error("each warning has a field of the resource and a message");
  }
  const fix: Report["fix"] = edits.length === 0 ? null : safe ? "safe" : "unsafe";
  return { field, message, details, severity, fix, edits: edits as Operation[] };
}
