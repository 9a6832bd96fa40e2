import {
  type Api,
  type Context,
  type Field,
  Migration,
  type MigrationGoal,
  type Resource,
} from "../../src/plugin/index.ts";
import { isHidden } from "./fields.ts";

/** A migration between two built-in versions of a kind. */
export class ApiMigration extends Migration {
  readonly from: Api;
  readonly to: Api;
  /** The version stays, and only fields left over from an older one change. */
  readonly repairing: boolean;

  constructor(resource: Resource, context: Context, from: Api, to: Api, goal: Omit<MigrationGoal, "to">) {
    const repairing = from.apiVersion === to.apiVersion;
    super(resource, context, { ...goal, to: repairing ? undefined : to.apiVersion });
    this.from = from;
    this.to = to;
    this.repairing = repairing;
  }

  /** An old version has one finding, at its `apiVersion`. Under a current version, each obstacle has its own. */
  override block(reason: string, field?: Field): void {
    super.block(reason, this.repairing ? field : undefined);
  }

  /** Makes the fix unsafe when a template fills this field with content that may need migrating too. */
  riskIfHidden(field: Field, need: string): void {
    if (this.repairing || !field.exists || !isHidden(field)) return;
    this.risk(`A placeholder supplies ${this.name(field)}, so check that it has ${need}.`);
  }

  /** The items of a list, each of which must end up with `need`. */
  itemsOf(list: Field, need: string): Field[] {
    if (!this.repairing && !this.has(list)) return [];
    const items = list.items();
    for (const field of [list, ...items]) this.riskIfHidden(field, need);
    return items;
  }
}
