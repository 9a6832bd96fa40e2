// Places and words the findings of one fix.
import type { Field } from "../plugin/index.ts";
import { unmask } from "../template/masks.ts";
import { severityOf } from "./checks.ts";
import { type Fix, newVersion } from "./fixes.ts";
import type { Report } from "./reports.ts";
import type { WrittenResource } from "./resource.ts";
import type { Located } from "./result.ts";
import type { FindingIdentity } from "./types.ts";

/** A reason that does not fit in a message of this length becomes a note. */
const MESSAGE_LENGTH = 200;

/** Where a report points, in the original text of its file. */
export function offsetOf({ resource, field, details }: Report): number {
  return resource.reading.offsetOf(field.path, details);
}

/** A field's path in its object. An item of a list goes by its name, which outlasts its index. */
function stableName(field: Field, resource: Field): string {
  const { parent, key } = field;
  if (field === resource || !parent || field.path.length <= resource.path.length) return "";
  const outer = stableName(parent, resource);
  if (typeof key !== "number") return outer === "" ? String(key) : `${outer}.${key}`;
  const name = field.at("name");
  return `${outer}[${name.string === undefined || name.substituted ? key : `name=${name.string}`}]`;
}

/** `original` is the object before substitution. The namespace and the field are worked out only for a baseline. */
export function identityOf(
  { check, resource, field }: Pick<Report, "check" | "resource" | "field">,
  original: WrittenResource | undefined,
): FindingIdentity {
  const { source, settings } = resource.reading.around;
  const namespace = settings.isKnown && original?.at("metadata", "namespace").text;
  const name = settings.isKnown && stableName(field, resource);
  return { file: source.file, check: check.id, object: original?.label, namespace, field: name };
}

const NONE: readonly Located[] = [];

type Redact = (message: string, field: Field) => string;

/** Adds the finding itself to `found` and, once the fix is applied, its consequences. */
export function describe(fix: Fix, identity: FindingIdentity, redact: Redact | undefined, found: Located[]): void {
  const { object, namespace, field } = identity;
  const { kind, applied, onRequest, known } = fix;
  const first = found.length;
  for (const report of fix.reports) {
    const { resource, check, details } = report;
    const { reading, id: objectId } = resource;
    const clean = (text: string) => unmask(redact ? redact(text, report.field) : text);
    const transform = check.transform.name;
    const offset = offsetOf(report);
    // The branches of a template give each only once.
    const earlier = found.length > first ? found.slice(first) : NONE;
    if (!earlier.some((other) => !other.consequence && other.offset === offset)) {
      const { message, notes } = wordsOf(report, fix);
      // biome-ignore format: the same keys in the same order as below, so that V8 sees one shape
      found.push({
        offset, transform, check: check.id, severity: severityOf(check, report.severity, reading.around.settings),
        message: clean(message), notes: notes.length > 0 ? notes.map(clean) : undefined, fix: kind, applied, object,
        objectId, consequence: undefined, once: details.once && !kind, movesTo: kind ? newVersion(report) : undefined,
        onRequest, namespace, field, known,
      });
    }
    if (!applied || !details.warnings?.length) continue;
    const said = new Set<string>();
    for (const other of earlier) if (other.consequence) said.add(other.offset + other.message);
    for (const { field, severity = "warning", once, message: text } of details.warnings) {
      const offset = reading.offsetOf(field.path);
      const message = clean(text);
      if (said.has(offset + message)) continue;
      said.add(offset + message);
      // biome-ignore format: as above
      found.push({
        offset, transform, check: check.id, severity, message, notes: undefined, fix: null, applied: false, object,
        objectId, consequence: true, once, movesTo: undefined, onRequest: undefined, namespace: undefined,
        field: undefined, known: undefined,
      });
    }
  }
}

/** A transform that has no checks may not write whole sentences, so a reason is joined to its message as a clause. */
function wordsOf({ message, details: { notes = [] }, check }: Report, { reason, onRequest }: Fix) {
  const all = onRequest ? [...notes, `This fix waits until you ask for it: add --with ${check.id}.`] : notes;
  if (reason === undefined) return { message, notes: all };
  if (!check.transform.checks || !message.endsWith(".")) return { message: `${message}; ${reason}`, notes: all };
  const sentence = reason.replace(/^[a-z]+\b(?![\w./-])/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  const said = sentence.endsWith(".") ? sentence : `${sentence}.`;
  const fits = message.length + said.length < MESSAGE_LENGTH;
  return fits ? { message: `${message} ${said}`, notes: all } : { message, notes: [said, ...all] };
}
