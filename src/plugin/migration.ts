// The kit for migrations. It gathers all that one object needs into one fix, so the object moves whole or not at all.
import type { Edit, Field, Placement, Resource } from "./field.ts";
import type { Context, Severity, Warning } from "./transform.ts";

/** What does not fit in a message of this length becomes a note. */
const MESSAGE_LENGTH = 200;

export interface MigrationGoal {
  /** A sentence that says what is wrong: "example.com/v1alpha1 was removed in Widgets 2.0." */
  readonly cause: string;
  /** The new `apiVersion`. Leave it out when the version is current and only some fields are old. */
  readonly to?: string | undefined;
  readonly check?: string | undefined;
  readonly severity?: Severity | undefined;
}

export interface MoveOptions extends Placement {
  /** The change in a few words. Default: "move spec.a to spec.b". */
  readonly step?: string;
  /** Replace what the destination holds. Without this, another value there withholds the fix. */
  readonly overwrite?: boolean;
}

export class Migration {
  readonly resource: Resource;
  readonly context: Context;
  readonly goal: MigrationGoal;
  /** The edits so far, in the order that they apply. */
  readonly edits: Edit[] = [];

  // Each may hold a text twice. Most objects that are looked at need no migration, and a list costs less than a set.
  readonly #steps: string[] = [];
  readonly #risks: string[] = [];
  readonly #notes: string[] = [];
  readonly #obstacles: { readonly reason: string; readonly field: Field | undefined }[] = [];
  readonly #warnings: Warning[] = [];
  /** The field that the finding points at. */
  #first: Field | undefined;

  constructor(resource: Resource, context: Context, goal: MigrationGoal) {
    this.resource = resource;
    this.context = context;
    this.goal = goal;
    if (goal.to === undefined) return;
    const version = resource.at("apiVersion");
    this.change(version, `move to ${goal.to}`, version.set(goal.to));
  }

  /** Adds edits. `step` says what they do, as an instruction of a few words: "rename spec.size to replicas". */
  change(field: Field, step: string, ...edits: Edit[]): void {
    this.#first ??= field;
    this.#steps.push(step);
    for (const edit of edits) this.edits.push(edit);
  }

  /** Makes the fix unsafe. The reason is a sentence that says what may change, or what to check. */
  risk(reason: string): void {
    this.#risks.push(reason);
  }

  /** Withholds the fix, with a sentence that says what a person must do. Given a field, the finding points there. */
  block(reason: string, field?: Field): void {
    this.#obstacles.push({ reason, field });
  }

  /** Whether something withholds the fix. */
  get isWithheld(): boolean {
    return this.#obstacles.length > 0;
  }

  /** Adds a sentence below the finding. */
  note(note: string): void {
    this.#notes.push(note);
  }

  /** Tells of a consequence of the fix, at a field, once the fix is applied. */
  warn(field: Field, message: string, options?: Omit<Warning, "field" | "message">): void {
    this.#warnings.push({ field, message, ...options });
  }

  /**
   * Whether an old field is written. If a template may supply it unseen, a change of version becomes unsafe. Under a
   * current version a conditional field does not count, since that is how a chart supports older clusters.
   */
  has(field: Field): boolean {
    if (this.goal.to === undefined) return field.exists && !field.conditional;
    if (field.exists || field.state !== "unknown") return field.exists;
    this.unseen(field);
    return false;
  }

  /** The items or entries of a collection. Those that a template may supply unseen make a change of version unsafe. */
  members(field: Field): Field[] {
    if (field.opaque || field.fragments().length > 0) this.unseen(field);
    return field.isList ? field.items() : field.entries();
  }

  /** Makes a change of version unsafe, because a placeholder supplies fields here. */
  unseen(field: Field): void {
    if (this.goal.to === undefined) return;
    let written = field;
    while (!written.exists && written.parent) written = written.parent;
    this.risk(`A placeholder supplies fields of ${this.name(written)}, so check that they suit ${this.goal.to}.`);
  }

  /** Whether Kustomize combines this field with what another file says. */
  isPatched(field: Field): boolean {
    return this.resource.partial || JSON.stringify(this.built(field).value) !== JSON.stringify(field.value);
  }

  /** Whether a required field is missing or empty, at least in some renderings of a template. */
  lacks(field: Field): boolean {
    return field.state === "absent" || field.string === "" || (this.goal.to !== undefined && field.conditional);
  }

  /** The same field in the object that reaches the cluster, once Kustomize has applied its patches. */
  built(field: Field): Field {
    const { resource } = this;
    let outer: Field | undefined = field;
    while (outer && outer !== resource) outer = outer.parent;
    if (outer && resource.built === resource) return field;
    return resource.built.at(...field.path.slice(this.resource.path.length));
  }

  /** A field's name for a message, such as `spec.rules[0].http`. */
  name(field: Field): string {
    const { path } = field;
    let name = "";
    for (let index = this.resource.path.length; index < path.length; index++) {
      name += typeof path[index] === "number" ? `[${path[index]}]` : `.${path[index]}`;
    }
    return name.slice(1) || "the object";
  }

  /** Removes an old field, if it is written. Call `risk` too, unless the field had no effect. */
  remove(field: Field, step?: string): void {
    if (this.has(field)) this.change(field, step ?? `remove ${this.name(field)}`, field.remove());
  }

  /** Moves or renames an old field, if it is written, with its comments. It does not overwrite another value. */
  moveTo(field: Field, destination: Field, { step, overwrite, ...placement }: MoveOptions = {}): void {
    if (!this.has(field)) return;
    const [from, to] = [this.name(field), this.name(destination)];
    const words = step ?? `move ${from} to ${to}`;
    const isTaken = destination.exists && destination.state !== "absent";
    if (field.state === "absent" || (isTaken && JSON.stringify(field.value) === JSON.stringify(destination.value))) {
      this.change(field, words, field.remove());
    } else if (isTaken && !overwrite) {
      this.#first ??= field;
      this.block(`Both ${from} and ${to} are set, to different values. Keep only ${to}.`);
    } else {
      this.change(field, words, field.moveTo(destination, placement));
    }
  }

  /** Makes the finding, if there is anything to change or anything in the way. Call it once, last. */
  report(): void {
    if (!this.#first && this.#obstacles.length === 0) return;
    const { cause, to, check, severity } = this.goal;
    const general: string[] = [];
    for (const { reason, field } of this.#obstacles) {
      if (field) this.context.report(field, `${cause} ${reason}`, { check, severity, at: "key" });
      else general.push(reason);
    }
    const isBlocked = general.length > 0;
    if (!isBlocked && this.#obstacles.length > 0) return;

    const { message, notes } = this.#describe(distinct(general).concat(distinct(this.#risks)), isBlocked);
    const isSafe = this.#risks.length === 0;
    const edits = isBlocked ? undefined : this.edits;
    this.context.report(this.#first ?? this.resource.at("apiVersion"), message, {
      check,
      severity,
      notes: notes.concat(distinct(this.#notes)),
      warnings: this.#warnings,
      safe: isSafe ? edits : undefined,
      unsafe: isSafe ? undefined : edits,
      at: to === undefined ? "key" : undefined,
    });
  }

  /** The message holds the cause, then the steps and the first reason for as far as they fit. The rest are notes. */
  #describe(reasons: string[], isBlocked: boolean): { message: string; notes: string[] } {
    const { cause } = this.goal;
    const steps = distinct(this.#steps);
    const others = reasons.slice(1);
    const tail = reasons.length === 0 ? "" : ` ${reasons[0]}`;
    const whole = steps.length === 0 ? cause + tail : `${cause} ${sentence(steps)}${tail}`;
    if (whole.length <= MESSAGE_LENGTH || steps.length === 0) return { message: whole, notes: others };
    if (isBlocked) return { message: cause + tail, notes: [...others, sentence(steps)] };

    const head = `${cause} ${sentence(steps.slice(0, 1))}`;
    const rest = steps.length > 1 ? [sentence(steps.slice(1), "Also ")] : [];
    return head.length + tail.length <= MESSAGE_LENGTH
      ? { message: head + tail, notes: [...others, ...rest] }
      : { message: head, notes: [...reasons, ...rest] };
  }
}

function distinct(texts: string[]): string[] {
  return texts.length < 2 ? texts : [...new Set(texts)];
}

/** "Do a, b and c." */
function sentence(steps: readonly string[], opening = ""): string {
  const last = steps.at(-1) as string;
  const text = opening + (steps.length > 1 ? `${steps.slice(0, -1).join(", ")} and ${last}` : last);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
