import type { Field, Path, SetOptions, Value } from "../../../src/plugin/index.ts";
import type { ApiMigration } from "../api-migration.ts";
import { isGarbled } from "../fields.ts";

const STEP = "make the schema structural";

/** Edits one schema by path, so that a walk over its plain value makes a Field only where something changes. */
export class SchemaEditor {
  readonly migration: ApiMigration;
  readonly root: Field;
  /** The definition stored fields that its schema did not name. */
  readonly preserve: boolean;

  constructor(migration: ApiMigration, root: Field, preserve: boolean) {
    this.migration = migration;
    this.root = root;
    this.preserve = preserve;
  }

  at(path: Path): Field {
    return this.root.at(...path);
  }

  /** It is no key, but a template's action that writes entries. */
  isFragment(path: Path): boolean {
    const fragments = this.at(path.slice(0, -1)).fragments();
    return fragments.some((fragment) => fragment.path.at(-1) === path.at(-1));
  }

  set(path: Path, value: Value, options?: SetOptions, step = STEP): void {
    const field = this.at(path);
    this.migration.change(field, step, field.set(value, options));
  }

  /** Removes what decided nothing about which objects are valid. */
  remove(path: Path, step = STEP): void {
    const field = this.at(path);
    if (isGarbled(field.key))
      this.migration.block(`The key ${JSON.stringify(field.key)} cannot be a schema keyword. Correct it first.`, field);
    else this.migration.change(field, step, field.remove());
  }

  /** Removes a rule, after which more is valid than before. */
  dropRule(path: Path, rule: string): void {
    this.remove(path, this.migration.repairing ? `remove ${rule}` : STEP);
    this.migration.warn(
      this.at(path),
      `A v1 schema cannot hold ${rule}. The fix removes that rule, so the server no longer checks it.`,
    );
  }
}
