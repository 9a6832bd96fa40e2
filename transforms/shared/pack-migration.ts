import type { Context, Edit, Field, Resource, Warning } from "../../src/plugin/index.ts";

/** Why an object leaves its version, and for which. */
export interface VersionChange {
  readonly to: string;
  /** Completes a sentence that starts with the old version: "was removed in Flux 2.7". */
  readonly cause: string;
  /** The operator's release no longer serves the old version. */
  readonly refused: boolean;
}

interface Remark {
  readonly field: Field;
  readonly message: string;
}

/** Gathers all that one custom resource needs into one fix, so that it is migrated whole or left as it was. */
export class PackMigration {
  readonly resource: Resource;
  readonly context: Context;
  readonly spec: Field;
  /** Undefined when the version is current, and only its fields or references may be old. */
  readonly version: VersionChange | undefined;
  readonly #edits: Edit[] = [];
  readonly #changes: Remark[] = [];
  readonly #risks: Remark[] = [];
  readonly #blocks: Remark[] = [];
  readonly #warnings: Warning[] = [];

  constructor(resource: Resource, context: Context, version?: VersionChange) {
    this.resource = resource;
    this.context = context;
    this.spec = resource.at("spec");
    this.version = version;
  }

  /** `message` is a few words for the finding: "keySize becomes privateKey.size". */
  change(field: Field, message: string, ...edits: Edit[]): void {
    this.#changes.push({ field, message });
    this.#edits.push(...edits);
  }

  /** Makes the fix unsafe. */
  risk(field: Field, message: string): void {
    this.#risks.push({ field, message });
  }

  /** Withholds the fix. */
  block(field: Field, message: string): void {
    this.#blocks.push({ field, message });
  }

  warn(field: Field, message: string, severity: "warning" | "note" = "warning"): void {
    this.#warnings.push({ field, message, severity });
  }

  /** Whether a field is written. One that a template may supply unseen makes a change of version unsafe. */
  has(field: Field): boolean {
    if (!field.exists && field.state === "unknown") this.unseen(field.parent ?? field);
    return field.exists;
  }

  /** The items or entries of a collection. Those that a template may supply unseen make a change of version unsafe. */
  members(field: Field): Field[] {
    if (isOpaque(field) || field.fragments().length > 0) this.unseen(field);
    return field.isList ? field.items() : field.entries();
  }

  unseen(field: Field): void {
    if (!this.version) return;
    let written = field;
    while (!written.exists && written.parent) written = written.parent;
    const name = written.key === undefined ? "the object" : nameOf(written);
    this.risk(written, `a placeholder supplies fields of ${name}, so check that they suit ${this.version.to}`);
  }

  /** Moves a field, if it is written, to a path under its parent. `edits` apply to it first. */
  move(from: Field, path: readonly string[], ...edits: Edit[]): void {
    const to = from.parent?.at(...path);
    if (!this.has(from) || !to) return;
    const name = path.join(".");
    if (to.exists) {
      this.block(from, `both ${from.key} and ${name} are set; keep only ${name}`);
    } else if (to.parent && isOpaque(to.parent)) {
      this.block(from, `a placeholder supplies ${to.parent.key}; move ${from.key} to ${name} by hand`);
    } else {
      this.change(from, `${from.key} becomes ${name}`, ...edits, path.length > 1 ? from.moveTo(to) : from.rename(name));
    }
  }

  /** Removes a field, if it is written, that had no effect. */
  dropUnused(field: Field): void {
    if (this.has(field)) this.change(field, `${field.key} goes, as it had no effect`, field.remove());
  }

  /** Removes a field, if it is written, that has no equivalent. That is unsafe. */
  dropUsed(field: Field, consequence: string): void {
    if (!this.has(field)) return;
    this.#edits.push(field.remove());
    this.risk(field, `${field.key} goes, ${consequence}`);
  }

  /** Whether Kustomize combines this field with what another file says. */
  overlaid(field: Field): boolean {
    const { partial, built, path } = this.resource;
    return partial || JSON.stringify(built.at(...field.path.slice(path.length)).value) !== JSON.stringify(field.value);
  }

  report(): void {
    const { resource, version, context } = this;
    const severity = version?.refused ? "error" : "warning";
    const cause = version && `${resource.apiVersion} ${version.cause}`;
    for (const { field, message } of this.#blocks) {
      const text = version ? `${cause}, and this cannot move to ${version.to}: ${message}` : message;
      context.report(field, text, { severity, at: "key" });
    }
    const apiVersion = resource.at("apiVersion");
    const field = version ? apiVersion : (this.#changes[0] ?? this.#risks[0])?.field;
    if (!field || this.#blocks.length > 0) return;

    const changes = distinct(this.#changes);
    const risks = distinct(this.#risks);
    const summary = version
      ? `${cause}: use ${version.to}${changes.length > 0 ? `, where ${changes.join(", ")}` : ""}`
      : `written for an older release${changes.length > 0 ? `: ${changes.join(", ")}` : ""}`;
    const edits = version ? [apiVersion.set(version.to), ...this.#edits] : this.#edits;
    context.report(field, [summary, ...risks].join("; "), {
      severity,
      warnings: this.#warnings,
      ...(risks.length > 0 ? { unsafe: edits } : { safe: edits }),
    });
  }
}

/** The whole value is a placeholder, or a string that holds one. */
export function isOpaque(field: Field): boolean {
  return field.exists && field.state === "unknown" && !field.isMap && !field.isList;
}

/** Compares releases such as "1.10" and "1.9". */
export function reaches(release: string, since: string): boolean {
  const [major = 0, minor = 0] = release.split(".").map(Number);
  const [sinceMajor = 0, sinceMinor = 0] = since.split(".").map(Number);
  return major > sinceMajor || (major === sinceMajor && minor >= sinceMinor);
}

/** A field's key, or for an item the key of its list. */
export function nameOf(field: Field): string {
  return String(field.path.findLast((key) => typeof key === "string"));
}

function distinct(remarks: readonly Remark[]): string[] {
  return [...new Set(remarks.map(({ message }) => message))];
}
