// Runs the transforms over documents, in rounds, until none has more to change. In a round, the fixes that do not
// touch each other are spliced together and verified once.
import type { Field, Transform } from "../plugin/index.ts";
import type { Rope } from "../text/rope.ts";
import type { Document } from "../yaml/document.ts";
import { ReadError } from "../yaml/errors.ts";
import { Additions, isObjectEdit } from "./additions.ts";
import { checkOf, isOn, waitsForRequest } from "./checks.ts";
import { describe, identityOf, offsetOf } from "./findings.ts";
import { applyFixes, changesIdentity, type Fix, groupReports, newVersion, withoutOverlaps } from "./fixes.ts";
import { isSilenced, type Silence } from "./ignore.ts";
import { Inquiry } from "./inquiry.ts";
import { limitOf } from "./limits.ts";
import { Reading, type Surroundings } from "./reading.ts";
import { envelopeReports, type Report } from "./reports.ts";
import type { WrittenResource } from "./resource.ts";
import type { Located } from "./result.ts";
import { redactor } from "./secrets.ts";
import { type FindingIdentity, type Settings, TransformError } from "./types.ts";

/** In how many rounds one transform may change one document. */
const MAX_ROUNDS = 50;
const NO_FIXES: readonly Fix[] = [];

/** The documents take each step together, and none knows of the others. */
export function runRounds(documents: readonly Rounds[], { transforms, checks = [], plugins = [] }: Settings): void {
  const all = transforms.map((transform) => new Inquiry(transform, plugins.includes(transform)));
  const substituting = all.filter(({ transform }) => transform.substitutes);
  const changing = all.filter(({ transform }) => !transform.substitutes);
  const judging = changing.splice(changing.findLastIndex(({ transform }) => !checks.includes(transform)) + 1);
  for (const each of documents) each.substitute(substituting);
  for (let going = documents; going.length > 0; going = going.filter((each) => each.needsAnotherRound)) {
    for (const each of going) each.begin();
    for (const inquiry of changing) askAll(going, inquiry);
    for (const each of going) each.judge(judging);
    for (const each of going) each.end();
  }
}

function askAll(documents: readonly Rounds[], inquiry: Inquiry): void {
  const urgent: Rounds[] = [];
  for (let index = 0; index < documents.length; index++) {
    const each = documents[index] as Rounds;
    if (inquiry.isPlugin) each.applyPending();
    if (each.ask(inquiry)) urgent.push(each);
  }
  for (const each of urgent) each.applyPending();
}

/** One document's way through the rounds. */
export class Rounds {
  readonly findings: Located[] = [];
  /** Why an object was not checked, by its id. */
  unchecked = new Map<string, string>();
  readonly additions = new Additions();
  /** One for each way through a template's branches. */
  readings: readonly Reading[];
  hasSubstituted = false;
  /** The text parses, but not as its writer sees it. Nothing else about the document then counts. */
  readError: ReadError | undefined = undefined;
  /** Objects are named as they were before substitution, since a name may come from a variable. */
  private readonly originals: readonly Reading[];
  /** A transform is listed once for each round in which it changed something. */
  private readonly changers: Transform[] = [];
  /** What substitution said of `unchecked`. It runs only once, where the others speak anew in each round. */
  private uncheckedAtStart: ReadonlyMap<string, string> | undefined = undefined;
  private redact: ((message: string, field: Field) => string) | undefined = undefined;

  // The round that is going on.
  /** It has changed the text. What it found and did not fix is then out of date, and is never placed or worded. */
  private isOver = false;
  /** The transforms that the document's one object concerns. Undefined when it is not just one object. */
  private concerned: readonly Transform[] | undefined = undefined;
  private found: Fix[] = [];
  private pending: Fix[] = [];
  /** Whole objects come last, so that they are made from what the other fixes leave. */
  private last: Fix[] = [];

  /** `masked` is the document's text before any edit. `unsafe` says why no fix is safe here. */
  constructor(
    readonly masked: string,
    public rope: Rope,
    documents: readonly Document[],
    readonly around: Surroundings,
    private readonly silences: readonly Silence[],
    private readonly unsafe: string | undefined,
  ) {
    this.readings = this.originals = this.readingsOf(documents);
  }

  get isEdited(): boolean {
    return this.readings !== this.originals;
  }

  get needsAnotherRound(): boolean {
    return this.isOver && !this.additions.isRemoved && !this.readError;
  }

  substitute(inquiries: readonly Inquiry[]): void {
    const { settings, section } = this.around;
    // Where a format lists the placeholders, as for a shell's heredoc, its own language fills them in.
    if (section.region.placeholders !== undefined) return;
    const template = this.rope;
    for (const inquiry of inquiries) {
      const fixes = this.fixesOf(inquiry);
      if (fixes.length === 0) continue;
      this.apply(fixes.filter((fix) => this.isAllowed(fix) && this.isAccepted(fix)));
      this.keepOpen(fixes);
    }
    if (this.unchecked.size > 0) this.uncheckedAtStart = this.unchecked;
    this.hasSubstituted = this.rope !== template;
    if (settings.variables && this.hasSubstituted) this.redact = redactor(template.text, settings.variables);
  }

  begin(): void {
    const { readings, around } = this;
    const { resources } = readings[0] as Reading;
    const only = readings.length === 1 && resources.length === 1 && !around.source.config ? resources[0] : undefined;
    this.concerned = only?.concerned(around.settings.transforms);
    if (this.isOver) {
      this.found = [];
      this.last = [];
      this.isOver = false;
    }
    if (this.unchecked.size > 0) this.unchecked = new Map(this.uncheckedAtStart);
    try {
      const reports = envelopeReports(readings);
      if (reports.length === 0) return;
      for (const fix of this.fixesFrom(reports)) {
        this.found.push(fix);
        if (this.isAllowed(fix)) this.pending.push(fix);
      }
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      this.readError = error;
      this.isOver = true;
    }
    this.applyPending();
  }

  /** Gathers a transform's fixes, and tells whether they must be applied before the next one is asked. */
  ask(inquiry: Inquiry): boolean {
    if (this.isOver || this.concerned?.includes(inquiry.transform) === false) return false;
    const fixes = this.fixesOf(inquiry);
    if (fixes.length === 0) return false;
    const earlier = this.found.slice();
    for (const fix of fixes) {
      if (fix.lead.check.declared?.defers && earlier.some((other) => outranks(other, fix))) continue;
      this.found.push(fix);
      if (this.isAllowed(fix)) (fix.lead.edits.some(isObjectEdit) ? this.last : this.pending).push(fix);
    }
    // The later transforms would judge the object by its old version.
    return inquiry.isPlugin || this.pending.some(changesIdentity);
  }

  judge(checks: readonly Inquiry[]): void {
    for (let index = 0; index < checks.length; index++) if (this.ask(checks[index] as Inquiry)) this.applyPending();
  }

  end(): void {
    this.applyPending();
    if (!this.isOver && this.last.length > 0) this.applySome(this.last);
    if (!this.isOver) this.keepOpen(this.found);
  }

  applyPending(): void {
    const { pending } = this;
    if (pending.length === 0) return;
    this.pending = [];
    this.applySome(pending);
  }

  /** Adds the names of the packs that were not asked for, and have work here. */
  addPacksWithWork(names: Set<string>): void {
    const { dormant } = this.around.settings;
    if (!dormant) return;
    for (const reading of this.readings) {
      for (const resource of reading.resources) {
        for (const pack of resource.concerned(dormant)) {
          if (names.has(pack.name) || !pack.isOld?.(resource)) continue;
          if (!isSilenced(this.silences, checkOf(pack, undefined), reading.offsetOf(["apiVersion"])))
            names.add(pack.name);
        }
      }
    }
  }

  private readingsOf(documents: readonly Document[]): Reading[] {
    const readings: Reading[] = [];
    for (const document of documents) readings.push(new Reading(document, this.rope, this.around));
    return readings;
  }

  private fixesOf(inquiry: Inquiry): readonly Fix[] {
    const reports = inquiry.gather(this.readings, this.unchecked, this.concerned !== undefined);
    return reports.length === 0 ? NO_FIXES : this.fixesFrom(reports);
  }

  private fixesFrom(reports: readonly Report[]): readonly Fix[] {
    const wanted = reports.filter((report) => this.isWanted(report));
    return groupReports(wanted, this.readings.length);
  }

  private isWanted(report: Report): boolean {
    if (!isOn(report.check, this.around.settings) || this.additions.has(report)) return false;
    return this.silences.length === 0 || !isSilenced(this.silences, report.check, offsetOf(report));
  }

  private identityOf({ lead }: Fix): FindingIdentity {
    return identityOf(lead, this.original(lead.resource));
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

  /** Applies the first batch of fixes that the text can take. */
  private applySome(fixes: readonly Fix[]): void {
    for (let rest = fixes; rest.length > 0 && !this.isOver; ) {
      const { batch, waiting } = withoutOverlaps(rest, (fix) => this.isAccepted(fix));
      this.isOver = this.apply(batch);
      rest = waiting;
    }
  }

  private apply(batch: readonly Fix[]): boolean {
    if (batch.length === 0) return false;
    const edited = applyFixes(batch, this.readings, this.additions);
    if (!edited) return false;

    const changers: Transform[] = [];
    for (const fix of batch) {
      if (!fix.kind) continue;
      fix.applied = true;
      this.keep(fix);
      for (const report of fix.reports) {
        const version = report.resource.facts.computedVersion && newVersion(report);
        if (version) report.resource.facts.computedVersion?.moveTo(version);
      }
      if (!changers.includes(fix.lead.check.transform)) changers.push(fix.lead.check.transform);
    }
    for (const transform of changers) this.countChange(transform);
    this.rope = this.rope.edited(edited.strands, changers[0]?.substitutes, edited.text);
    this.readings = this.readingsOf(edited.variants);
    return true;
  }

  private countChange(transform: Transform): void {
    if (
      this.changers.push(transform) > MAX_ROUNDS &&
      this.changers.filter((each) => each === transform).length > MAX_ROUNDS
    ) {
      throw new TransformError(transform.name, this.around.source.file, "its fixes never remove their own cause");
    }
  }

  private keepOpen(fixes: readonly Fix[]): void {
    for (const fix of fixes) if (!fix.applied) this.keep(fix);
  }

  private keep(fix: Fix): void {
    const redact = fix.lead.check.transform.substitutes ? undefined : this.redact;
    describe(fix, this.identityOf(fix), redact, this.findings);
  }

  /** Undefined for the root of a document that is not itself an object. */
  private original(resource: WrittenResource): WrittenResource | undefined {
    const { id, reading } = resource;
    if (!reading.resourceWithId(id)) return undefined;
    if (reading === this.originals[0]) return resource;
    for (const earlier of this.originals) {
      const found = earlier.resourceWithId(id);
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
