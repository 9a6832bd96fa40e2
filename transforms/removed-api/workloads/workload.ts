import type { Field, SetOptions } from "../../../src/plugin/index.ts";
import type { ApiMigration } from "../api-migration.ts";
import { above, isEmpty } from "../fields.ts";
import { keepOldDefaults, type OldDefault } from "../old-defaults.ts";
import { followLiveSelector } from "./live-selector.ts";
import { addSelector } from "./selector.ts";

const UNLIMITED = 2147483647;
const NEW_DEADLINE = 600;

/** Deployment, DaemonSet, StatefulSet and ReplicaSet to apps/v1. */
export function migrateWorkload(migration: ApiMigration): void {
  const { resource, from, repairing } = migration;
  const spec = resource.at("spec");
  if (from.kind === "Deployment") dropRollback(migration, spec.at("rollbackTo"));
  if (from.kind === "DaemonSet") migration.remove(spec.at("templateGeneration"));
  if (resource.partial) return;

  const built = migration.built(spec);
  if (built.at("selector").state === "absent" && isEmpty(built.at("template", "metadata", "labels"))) {
    // No server ever created such an object.
    if (!repairing)
      migration.risk(
        "With no selector and no pod labels this can only be a patch, so check that the object it patches moves too.",
      );
    return;
  }
  if (!followLiveSelector(migration)) addSelector(migration);
  // apps/v1beta2 already had the defaults of apps/v1.
  if (from.version !== "v1beta1") return;
  keepImpliedLabels(migration);
  keepOldDefaults(migration, oldDefaults(migration, spec), resource.live?.at("spec"));
}

function dropRollback(migration: ApiMigration, rollbackTo: Field): void {
  if (!migration.has(rollbackTo)) return;
  migration.remove(rollbackTo, undefined, ["revision"]);
  if (rollbackTo.state !== "absent")
    migration.warn(
      rollbackTo,
      "apps/v1 has no rollbackTo, so the fix removes it. Roll back with kubectl rollout undo.",
    );
}

/** The old server gave an object with no labels those of its pods, and `kubectl get -l` or `--prune` may rely on it. */
function keepImpliedLabels(migration: ApiMigration): void {
  const labels = migration.resource.at("metadata", "labels");
  const podLabels = migration.resource.at("spec", "template", "metadata", "labels");
  if (!isEmpty(labels) || !isEmpty(migration.built(labels)) || isEmpty(podLabels)) return;
  // The live object shows whether the server ever copied them.
  if (migration.resource.live?.at("metadata", "labels").state === "absent") return;
  if (migration.context.options.defaults === "new") {
    migration.warn(
      labels,
      "metadata.labels takes the new default, so the object no longer gets the labels of its pods.",
    );
  } else {
    migration.change(labels, "copy the pod labels to metadata.labels", podLabels.copyTo(labels));
  }
}

function oldDefaults(migration: ApiMigration, spec: Field): OldDefault[] {
  const options = above(spec, "template");
  const history = (value: number, otherwise: string, options: SetOptions): OldDefault => ({
    field: spec.at("revisionHistoryLimit"),
    value,
    replacement: 10,
    harmless: true,
    otherwise,
    options,
  });
  const onDelete = {
    field: spec.at("updateStrategy"),
    value: { type: "OnDelete" },
    replacement: { type: "RollingUpdate" },
    otherwise: "a change to the template restarts the pods",
    options,
  };
  switch (`${migration.from.group} ${migration.from.kind}`) {
    case "extensions Deployment":
      return [
        ...noDeadline(migration, spec),
        history(UNLIMITED, "10 old revisions are kept, not all", { comment: "keep all revisions", ...options }),
        ...onePodAtATime(migration, spec),
      ];
    case "apps Deployment":
      return [history(2, "10 old revisions are kept, not 2", options)];
    case "extensions DaemonSet":
      return [onDelete];
    case "apps StatefulSet":
      // A StatefulSet may not have rollingUpdate beside OnDelete.
      return migration.built(onDelete.field).at("rollingUpdate").exists ? [] : [onDelete];
    default:
      return [];
  }
}

function noDeadline(migration: ApiMigration, spec: Field): OldDefault[] {
  const field = spec.at("progressDeadlineSeconds");
  const options = { comment: "no deadline", ...above(spec, "template") };
  const built = migration.built(spec);
  if (
    (built.at("minReadySeconds").number ?? 0) >= NEW_DEADLINE &&
    built.at("progressDeadlineSeconds").state === "absent"
  ) {
    // The new default is no choice here: the deadline must exceed minReadySeconds.
    migration.change(field, `set progressDeadlineSeconds to ${UNLIMITED}`, field.set(UNLIMITED, options));
    return [];
  }
  return [
    {
      field,
      value: UNLIMITED,
      replacement: NEW_DEADLINE,
      harmless: true,
      otherwise: `a rollout is reported as failed after ${NEW_DEADLINE} seconds without progress`,
      options,
    },
  ];
}

function onePodAtATime(migration: ApiMigration, spec: Field): OldDefault[] {
  const strategy = spec.at("strategy");
  const type = migration.built(strategy).at("type");
  const value = { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } };
  const otherwise = "a rollout replaces 25% of the pods at a time, not one";
  const replacement = { rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" } };
  const rolling = { field: strategy, value, replacement, otherwise, options: above(spec, "template") };

  if (type.string === "Recreate") {
    if (!strategy.conditional && !type.conditional) return [];
    if (type.conditional || migration.context.options.defaults === "new") {
      migration.risk(`When the template leaves out strategy.type Recreate, ${otherwise}.`);
    } else {
      migration.change(
        strategy,
        "keep maxSurge 1 and maxUnavailable 1 where strategy is left out",
        strategy.setDefault(value),
      );
    }
    return [];
  }
  if (!type.exists || type.state !== "unknown" || strategy.at("rollingUpdate").exists) return [rolling];
  // rollingUpdate is refused beside Recreate, which the placeholder may turn out to be.
  if (type.expression) return [{ ...rolling, options: { onlyIf: `ne (toString (${type.expression})) "Recreate"` } }];
  migration.risk(`A placeholder supplies spec.strategy.type. Unless it is Recreate, ${otherwise}.`);
  return [];
}
