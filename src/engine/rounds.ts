// Runs the transforms over one document, in rounds, until none has more to change. In a round, the fixes that do not
// touch each other are spliced together and verified once.
import type { Field, Transform } from "../plugin/index.ts";
import type { Rope } from "../text/rope.ts";
import type { Document } from "../yaml/document.ts";
import { Additions, isObjectEdit } from "./additions.ts";
import { checkOf, isOn, waitsForRequest } from "./checks.ts";
import { describe, offsetOf, stableName } from "./findings.ts";
import { applyFixes, changesIdentity, type Fix, groupReports, newVersion, withoutOverlaps } from "./fixes.ts";
import { isSilenced, type Silence } from "./ignore.ts";
import { limitOf } from "./limits.ts";
import { Reading, type Surroundings } from "./reading.ts";
import { concerns, envelopeReports, gatherReports, type Report } from "./reports.ts";
import type { WrittenResource } from "./resource.ts";
import type { Located } from "./result.ts";
import { redactor } from "./secrets.ts";
import { type FindingIdentity, TransformError } from "./types.ts";

/** In how many rounds one transform may change one document. */
const MAX_ROUNDS = 50;
const NO_FIXES: readonly Fix[] = [];

export class Rounds {
  readonly findings: Located[] = [];
  /** Why an object was not checked, by its id. */
  readonly unchecked = new Map<string, string>();
  readonly additions = new Additions();
  /** One for each way through a template's branches. */
  readings: readonly Reading[];
  hasSubstituted = false;
  /** Objects are named as they were before substitution, since a name may come from a variable. */
  private readonly originals: readonly Reading[];
  /** A transform is listed once for each round in which it changed something. */
  private readonly changers: Transform[] = [];
  private redact: ((message: string, field: Field) => string) | undefined;

  /** `unsafe` says why no fix is safe here. */
  constructor(
    public rope: Rope,
    documents: readonly Document[],
    private readonly around: Surroundings,
    private readonly silences: readonly Silence[],
    private readonly unsafe: string | undefined,
  ) {
    this.readings = this.originals = documents.map((document) => new Reading(document, rope, around));
  }

  run(): void {
    const { transforms, variables } = this.around.settings;
    const template = this.rope;
    // Where a format lists the placeholders, as for a shell's heredoc, its own language fills them in.
    const isForeign = this.around.section.region.placeholders !== undefined;
    for (const transform of transforms) {
      if (!transform.substitutes || isForeign) continue;
      const fixes = this.fixesOf(transform);
      if (fixes.length === 0) continue;
      this.apply(fixes.filter((fix) => this.isAllowed(fix) && this.isAccepted(fix)));
      this.keepOpen(fixes);
    }
    this.hasSubstituted = this.rope !== template;
    if (variables && this.hasSubstituted) this.redact = redactor(template.text, variables);
    while (this.round() && !this.additions.isRemoved);
  }

  /** Whether a pack that was not asked for has work here. */
  isWorkFor(pack: Transform): boolean {
    for (const reading of this.readings) {
      for (const resource of reading.resources) {
        if (!concerns(pack, resource) || !pack.isOld?.(resource)) continue;
        if (!isSilenced(this.silences, checkOf(pack, undefined), reading.offsetOf(["apiVersion"]))) return true;
      }
    }
    return false;
  }

  /** Whether it changed anything. If so, what was found and not fixed is out of date, and is never placed or worded. */
  private round(): boolean {
    const { transforms, plugins } = this.around.settings;
    const found = this.fixesFrom(envelopeReports(this.readings)).slice();
    const pending: Fix[] = [];
    // Whole objects come last, so that they are made from what the other fixes leave.
    const last: Fix[] = [];
    if (this.unchecked.size > 0) this.unchecked.clear();
    if (found.length > 0 && this.applySome(found.filter((fix) => this.isAllowed(fix)))) return true;
    for (const transform of transforms) {
      if (transform.substitutes) continue;
      const isPlugin = plugins?.includes(transform);
      if (isPlugin && this.applySome(pending)) return true;
      const fixes = this.fixesOf(transform);
      if (fixes.length === 0) continue;
      const earlier = found.slice();
      for (const fix of fixes) {
        if (fix.lead.check.declared?.defers && earlier.some((other) => outranks(other, fix))) continue;
        found.push(fix);
        if (this.isAllowed(fix)) (fix.lead.edits.some(isObjectEdit) ? last : pending).push(fix);
      }
      // The later transforms would judge the object by its old version.
      if ((isPlugin || pending.some(changesIdentity)) && this.applySome(pending)) return true;
    }
    if (this.applySome(pending) || this.applySome(last)) return true;
    this.keepOpen(found);
    return false;
  }

  private fixesOf(transform: Transform): readonly Fix[] {
    return this.fixesFrom(gatherReports(transform, this.readings, this.unchecked));
  }

  private fixesFrom(reports: readonly Report[]): readonly Fix[] {
    if (reports.length === 0) return NO_FIXES;
    const wanted = reports.filter((report) => this.isWanted(report));
    return groupReports(wanted, this.readings.length);
  }

  private isWanted(report: Report): boolean {
    if (!isOn(report.check, this.around.settings) || this.additions.has(report)) return false;
    return this.silences.length === 0 || !isSilenced(this.silences, report.check, offsetOf(report));
  }

  /** The namespace and the field are worked out only for a baseline. */
  private identityOf({ lead: { check, resource, field } }: Fix): FindingIdentity {
    const { source, settings } = this.around;
    const original = resource.reading.resourceWithId(resource.id) && this.original(resource);
    const namespace = settings.isKnown && original?.at("metadata", "namespace").text;
    const name = settings.isKnown && stableName(field, resource);
    return { file: source.file, check: check.id, object: original?.label, namespace, field: name };
  }

  /** Lowers a fix to what the file, its format and the user allow, and tells whether it is then to be applied. */
  private isAllowed(fix: Fix): boolean {
    const { settings } = this.around;
    fix.known = settings.isKnown?.(this.identityOf(fix));
    if (!fix.kind) return false;
    const { check, severity } = fix.lead;
    const limit = limitOf(fix, this.unsafe);
    if (limit) Object.assign(fix, { kind: limit.to === "none" ? null : "unsafe", reason: limit.reason });
    const isAskedFor = check.declared?.onRequest === "or-unsafe" && (settings.unsafe || fix.kind === "unsafe");
    fix.onRequest = fix.kind !== null && !isAskedFor && waitsForRequest(check, severity, settings);
    return !fix.known && !fix.onRequest && (fix.kind === "safe" || (fix.kind === "unsafe" && !!settings.unsafe));
  }

  private isAccepted({ kind, lead: { check, resource, edits } }: Fix): boolean {
    const { accept } = this.around.settings;
    if (!accept || !kind) return kind !== null;
    return accept({ transform: check.transform.name, check: check.id, fix: kind, objectId: resource.id, edits });
  }

  /** Applies the first batch of fixes that the text can take, and empties the list. */
  private applySome(pending: Fix[]): boolean {
    if (pending.length === 0) return false;
    for (let rest = pending.splice(0); rest.length > 0; ) {
      const { batch, waiting } = withoutOverlaps(rest, (fix) => this.isAccepted(fix));
      if (this.apply(batch)) return true;
      rest = waiting;
    }
    return false;
  }

  private apply(batch: readonly Fix[]): boolean {
    if (batch.length === 0) return false;
    const edited = applyFixes(batch, this.readings, this.additions);
    const applied = batch.filter(({ kind }) => kind);
    if (!edited) return false;

    for (const fix of applied) {
      fix.applied = true;
      this.keep(fix);
      for (const report of fix.reports) {
        const version = report.resource.facts.computedVersion && newVersion(report);
        if (version) report.resource.facts.computedVersion?.moveTo(version);
      }
    }
    const transforms = new Set(applied.map(({ lead }) => lead.check.transform));
    for (const transform of transforms) this.countChange(transform);
    this.rope = this.rope.edited(edited.strands, applied[0]?.lead.check.transform.substitutes, edited.text);
    this.readings = edited.variants.map((document) => new Reading(document, this.rope, this.around));
    return true;
  }

  private countChange(transform: Transform): void {
    this.changers.push(transform);
    if (this.changers.filter((each) => each === transform).length > MAX_ROUNDS) {
      throw new TransformError(transform.name, this.around.source.file, "its fixes never remove their own cause");
    }
  }

  private keepOpen(fixes: readonly Fix[]): void {
    for (const fix of fixes) if (!fix.applied) this.keep(fix);
  }

  private keep(fix: Fix): void {
    const redact = fix.lead.check.transform.substitutes ? undefined : this.redact;
    for (const finding of describe(fix, this.identityOf(fix), redact)) this.findings.push(finding);
  }

  private original(resource: WrittenResource): WrittenResource {
    for (const reading of this.originals) {
      const found = reading.resourceWithId(resource.id);
      if (found) return found;
    }
    return resource;
  }
}

/** An earlier transform has reported the same field, and no less gravely unless it has the fix. */
function outranks({ lead: first }: Fix, { lead: second }: Fix): boolean {
  return (
    first.resource.id === second.resource.id &&
    String(first.field.path) === String(second.field.path) &&
    (first.severity === "error" || first.severity === second.severity || first.fix !== null)
  );
}
