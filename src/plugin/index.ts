// The public contract: all that a transform may import. It depends on nothing outside this folder.
import type { Transform } from "./transform.ts";

export type { Api, Cluster, Schema } from "./cluster.ts";
export type {
  AddOptions,
  Edit,
  Field,
  NewComment,
  Path,
  Placement,
  Replacement,
  Resource,
  SetOptions,
  Value,
} from "./field.ts";
export { Migration, type MigrationGoal, type MoveOptions } from "./migration.ts";
export { Operator, type Refuse } from "./operator.ts";
export type { Outline } from "./outline.ts";
export { isWrittenOut, nearest } from "./queries.ts";
export type {
  Check,
  ConfigFile,
  Context,
  Option,
  Page,
  ReportDetails,
  Severity,
  Transform,
  Warning,
} from "./transform.ts";

/** Gives a transform its types. A plain object works as well. */
export function defineTransform(transform: Transform): Transform {
  return transform;
}
