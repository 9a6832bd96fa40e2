// Runs the transforms over one document until none has more to change.
import type { Chart } from "../formats/helm/chart.ts";
import type { Field, Severity, Transform } from "../plugin/index.ts";
import { hasMask, unmask } from "../template/masks.ts";
import type { Rope } from "../text/rope.ts";
import type { Document } from "../yaml/document.ts";
import { ImpossibleEdit } from "../yaml/errors.ts";
import { applyFixes, type Fix, groupReports, versionEdit, withoutOverlaps } from "./fixes.ts";
import type { Syntax } from "./host.ts";
import { isSilenced, type Silence } from "./ignore.ts";
import { Reading } from "./reading.ts";
import { gatherReports, type Report, type Subject } from "./reports.ts";
import { type ResourceView, resourcesIn } from "./resource.ts";
import { redactor } from "./secrets.ts";
import { type Settings, type Source, type TracedFinding, TransformError } from "./types.ts";

/** How often one transform may change one document. */
const MAX_PASSES = 50;

const SOPS = "an edit would break this file's SOPS checksum: decrypt it, fix it and encrypt it again";

/** A finding at an offset of its document. */
export type Located = Omit<TracedFinding, "file" | "line" | "column"> & { readonly offset: number };

export interface Surroundings {
  readonly source: Source;
  readonly settings: Settings;
  /** Which document of its file it is. */
  readonly index: number;
  readonly syntax: Syntax;
  readonly chart: Chart;
  /** Why every fix is unsafe. */
  readonly unsafe: string | undefined;
  readonly silences: readonly Silence[];
}

export class Passes {
  readonly findings: Located[] = [];
  subjects: readonly Subject[] = [];
  hasSubstituted = false;
  /** Objects are named as they were before substitution, since a name may come from a variable. */
  private readonly names = new Map<string, string>();
  private redact = (message: string, _: Field) => message;

  constructor(
    public rope: Rope,
    views: readonly Document[],
    private readonly around: Surroundings,
  ) {
    this.read(views);
  }

  run(): void {
    const { transforms, variables } = this.around.settings;
    const template = this.rope;
    for (const transform of transforms) if (transform.substitutes) this.keep(this.pass(transform).open);
    this.hasSubstituted = this.rope !== template;
    if (variables && this.hasSubstituted) this.redact = redactor(template.text, variables);

    const others = transforms.filter(({ substitutes }) => !substitutes);
    const counts = new Map<Transform, number>();
    // After any change all start again, so each one sees only what those before it are content with.
    let open: (() => Located[])[] = [];
    for (let index = 0; index < others.length; index++) {
      const transform = others[index] as Transform;
      const result = this.pass(transform);
      open.push(result.open);
      if (!result.changed) continue;
      counts.set(transform, (counts.get(transform) ?? 0) + 1);
      if (Number(counts.get(transform)) > MAX_PASSES)
        throw this.failure(transform, "its fixes never remove their own cause");
      [open, index] = [[], -1];
    }
    for (const each of open) this.keep(each);
  }

  /** Whether a transform that was not asked for would find something. */
  finds(transform: Transform): boolean {
    return this.reportsOf(transform).length > 0;
  }

  private keep(findings: () => Located[]): void {
    for (const finding of findings()) this.findings.push(finding);
  }

  private read(views: readonly Document[]): void {
    const { syntax, chart, settings, source } = this.around;
    this.subjects = views.map((document) => {
      const reading = new Reading(document, this.rope, syntax, chart);
      const resources = resourcesIn(reading, settings.cluster);
      for (const resource of resources) {
        const id = this.idOf(resource);
        if (!this.names.has(id)) this.names.set(id, nameOf(resource));
        resource.facts = source.facts?.(resource, id) ?? {};
      }
      return { reading, resources };
    });
  }

  private reportsOf(transform: Transform): Report[] {
    const { settings, source, silences } = this.around;
    const reports = gatherReports(transform, this.subjects, settings, source.file);
    return silences.length === 0
      ? reports
      : reports.filter((report) => !isSilenced(silences, transform.name, offsetOf(report)));
  }

  /** `open` gives the findings that were not fixed. Placing them is costly, and of no use if the text changes again. */
  private pass(transform: Transform): { changed: boolean; open: () => Located[] } {
    const fixes = groupReports(this.reportsOf(transform), this.subjects.length);
    if (fixes.length === 0) return { changed: false, open: () => [] };
    const wanted = fixes.filter((fix) => this.isWanted(fix, transform));
    const batch = transform.substitutes ? wanted : withoutOverlaps(wanted);
    const edited = this.apply(batch, transform);
    const applied = new Set(batch.filter(({ kind }) => kind));
    const open = () => fixes.flatMap((fix) => (applied.has(fix) ? [] : this.describe(fix, transform, false)));
    if (!edited) return { changed: false, open };

    for (const fix of applied) {
      this.keep(() => this.describe(fix, transform, true));
      for (const report of fix.reports) {
        const moved = versionEdit(report);
        if (moved) report.resource.facts.computedVersion?.moveTo(String(moved.value));
      }
    }
    this.rope = this.rope.edited(edited.strands, transform.substitutes);
    this.read(edited.views);
    return { changed: true, open };
  }

  private isWanted(fix: Fix, { name, substitutes }: Transform): boolean {
    if (!fix.kind) return false;
    const { settings, unsafe } = this.around;
    const { resource, edits } = fix.reports[0] as Report;
    let limit = resource.facts.restrict?.(name, edits) ?? (unsafe ? { to: "unsafe", reason: unsafe } : undefined);
    if (substitutes && hasMask(JSON.stringify(edits.map((edit) => ({ ...edit, path: [] }))))) {
      limit = { to: "none", reason: "the value holds a Unicode noncharacter from U+FDD0 to U+FDEF: encode it" };
      Object.assign(fix.reports[0] as Report, { severity: "error" });
    }
    if (resource.at("sops", "mac").exists) limit = { to: "none", reason: SOPS };
    if (limit) Object.assign(fix, { kind: limit.to === "none" ? null : "unsafe", reason: limit.reason });
    if (!fix.kind || (fix.kind === "unsafe" && !settings.unsafe)) return false;
    return settings.accept?.({ transform: name, fix: fix.kind, objectId: this.idOf(resource), edits }) ?? true;
  }

  private apply(fixes: readonly Fix[], transform: Transform) {
    try {
      return applyFixes(
        fixes,
        this.subjects.map(({ reading }) => reading.document),
      );
    } catch (error) {
      throw error instanceof ImpossibleEdit
        ? this.failure(transform, `its edit is impossible, as ${error.message}`)
        : error;
    }
  }

  private describe({ reports, kind, reason }: Fix, { name, substitutes }: Transform, applied: boolean): Located[] {
    const found = new Map<string, Located>();
    for (const report of reports) {
      const { resource, field, details } = report;
      const objectId = this.idOf(resource);
      const object = this.names.get(objectId);
      const add = (key: string, offset: number, text: string, severity: Severity, consequence: boolean) => {
        if (found.has(key)) return;
        const message = unmask(substitutes ? text : this.redact(text, field));
        const fix = consequence ? null : kind;
        found.set(key, {
          offset,
          transform: name,
          severity,
          message,
          fix,
          applied: applied && !consequence,
          object,
          objectId,
          consequence,
        });
      };
      const offset = offsetOf(report);
      add(`${offset}`, offset, reason ? `${report.message}; ${reason}` : report.message, report.severity, false);
      for (const { field, message, severity = "warning" } of applied ? (details.warnings ?? []) : []) {
        const offset = resource.reading?.offsetOf(field.path) ?? 0;
        add(offset + message, offset, message, severity, true);
      }
    }
    return [...found.values()];
  }

  private idOf({ path }: ResourceView): string {
    return objectIdOf(this.around.source.file, this.around.index, path);
  }

  private failure({ name }: Transform, problem: string): TransformError {
    return new TransformError(name, this.around.source.file, unmask(problem));
  }
}

export function objectIdOf(file: string, document: number, path: Field["path"]): string {
  return `${file}#${[document, ...path].join(".")}`;
}

function offsetOf({ field, details }: Report): number {
  return field.reading?.offsetOf(field.path, details) ?? 0;
}

function nameOf(resource: ResourceView): string {
  const kind = resource.kind ?? resource.at("kind").text ?? "object";
  const name = resource.at("metadata", "name");
  return typeof name.value === "string" ? `${kind}/${name.text}` : kind;
}
