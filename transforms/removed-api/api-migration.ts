import {
  type Api,
  type Context,
  type Field,
  Migration,
  type MigrationGoal,
  type Resource,
} from "../../src/plugin/index.ts";

/** A migration between two built-in versions of a kind. */
export class ApiMigration extends Migration {
  readonly from: Api;
  readonly to: Api;
  /** The version stays, and only fields left over from an older one change. */
  readonly repairing: boolean;

  constructor(
    resource: Resource,
    context: Context,
    from: Api,
    to: Api,
    { cause, check, severity }: Omit<MigrationGoal, "to">,
  ) {
    const repairing = from.apiVersion === to.apiVersion;
    super(resource, context, { to: repairing ? undefined : to.apiVersion, cause, check, severity });
    this.from = from;
    this.to = to;
    this.repairing = repairing;
  }

  /** An old version has one finding, at its `apiVersion`. Under a current version, each obstacle has its own. */
  override block(reason: string, field?: Field): void {
    super.block(reason, this.repairing ? field : undefined);
  }

  /**
   * Removes an old field only if it holds what such a field should: a scalar, a list of them, or a map with no keys but
   * these. Anything else may be content that slipped under it.
   */
  override remove(field: Field, step?: string, keys: readonly Field["key"][] = []): void {
    if (!this.has(field)) return;
    const stray =
      field.entries().find(({ key }) => !keys.includes(key)) ?? field.items().find((item) => item.isMap || item.isList);
    if (stray)
      this.block(`${this.name(field)} has to go, but holds ${this.name(stray)}. Move or remove that first.`, stray);
    else super.remove(field, step);
  }

  /** Removes a map whose entries have been dealt with, one by one. */
  removeMap(field: Field, step?: string): void {
    if (field.state !== "known" || field.isMap) super.remove(field, step);
    else this.block(`${this.name(field)} must be a map. Correct it first.`, field);
  }

  /** The items of a list of maps that need migrating. What a template may supply among or inside them is a risk. */
  itemsOf(list: Field): Field[] {
    if (!this.repairing && !this.has(list)) return [];
    for (const item of this.members(list)) this.members(item);
    return list.items();
  }
}
