import type { Api, Context, Edit, Field, Placement, Resource, Warning } from "../../src/plugin/index.ts";
import { pathOf } from "../shared/paths.ts";
import { isOpaque, sameValue } from "./fields.ts";

/** Plans what one kind needs beyond a new `apiVersion`. */
export type Family = (migration: Migration) => void;

/** The plan for one object. Families add to it, and it is reported as one finding with one fix. */
export class Migration {
  readonly resource: Resource;
  readonly from: Api;
  readonly to: Api;
  readonly context: Context;
  /** The version stays, and only fields left over from an older one change. */
  readonly repairing: boolean;

  readonly edits: Edit[] = [];
  readonly warnings: Warning[] = [];
  /** The edits in words, each once. They are all that a user gets where the editor cannot make them. */
  readonly steps = new Set<string>();
  /** What a person must vouch for. Any of these makes the fix unsafe. */
  readonly doubts = new Set<string>();
  /** What a person must do. Any of these withholds the fix. */
  readonly obstacles = new Set<string>();
  /** The first field that needs work. */
  cause: Field | undefined;

  constructor(resource: Resource, from: Api, to: Api, context: Context) {
    this.resource = resource;
    this.from = from;
    this.to = to;
    this.context = context;
    this.repairing = from.apiVersion === to.apiVersion;
  }

  change(field: Field, step: string, ...edits: Edit[]): void {
    this.cause ??= field;
    this.steps.add(step);
    this.edits.push(...edits);
  }

  warn(field: Field, message: string): void {
    this.warnings.push({ field, message });
  }

  doubt(reason: string): void {
    this.doubts.add(reason);
  }

  block(field: Field, work: string): void {
    this.cause ??= field;
    this.obstacles.add(work);
  }

  /**
   * An old field is written here. Under a current version, one that a template makes conditional does not count:
   * that is how a chart supports older clusters.
   */
  has(field: Field): boolean {
    return field.exists && !(this.repairing && field.conditional);
  }

  /** A required field is missing, at least from some renderings of a template. */
  lacks(field: Field): boolean {
    return field.state === "absent" || field.string === "" || (field.conditional && !this.repairing);
  }

  /** The same field in the object that reaches the cluster. */
  built(field: Field): Field {
    return this.resource.built.at(...field.path.slice(this.resource.path.length));
  }

  name(field: Field): string {
    return pathOf(field, this.resource);
  }

  drop(field: Field, step = `remove ${this.name(field)}`): void {
    if (this.has(field)) this.change(field, step, field.remove());
  }

  /** Moves an old field, if it is there. Somebody may have written the new one beside it. */
  move(field: Field, destination: Field, step: string, placement?: Placement): void {
    if (!this.has(field)) return;
    if (field.state === "absent" || sameValue(field.value, destination.value)) {
      this.change(field, step, field.remove());
    } else if (destination.exists && destination.state !== "absent") {
      this.block(field, `${this.name(field)} and ${this.name(destination)} disagree, so remove one`);
    } else {
      this.change(field, step, field.moveTo(destination, placement));
    }
  }

  /** Makes the fix unsafe when a template fills this field with content that may need `work` too. */
  doubtIfOpaque(field: Field, work: string): void {
    if (this.repairing || !field.exists || !isOpaque(field)) return;
    this.doubt(`a placeholder supplies ${this.name(field)}, where you must ${work}`);
  }

  /** The items of a list whose items need `work`. */
  itemsOf(list: Field, work: string): Field[] {
    this.doubtIfOpaque(list, work);
    const items = list.items();
    for (const item of items) this.doubtIfOpaque(item, work);
    return items;
  }
}
