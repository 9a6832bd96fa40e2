// Holds a built-in object to the server's rules.
import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { fieldAt, survey, type Visit } from "../shared/schema-walk.ts";
import { isRefusedLater } from "../shared/unvalidated.ts";
import { certaintyIn, isSentAsWritten, mayBePatch } from "./certainty.ts";
import { checks } from "./checks.ts";
import { checkImmutable } from "./immutable.ts";
import { type Fault, Node, Trial } from "./node.ts";
import { rulesFor } from "./rules/index.ts";
import { builtInMetadata, objectMetadata } from "./rules/metadata.ts";
import { judgeMap } from "./table.ts";

/** Requests and records, which follow rules of their own. */
const NOT_STORED_AS_WRITTEN: readonly unknown[] = ["Event", "Binding", "Eviction", "ComponentStatus"];

export function checkBuiltIn(resource: Resource, context: Context): void {
  if (resource.partial || NOT_STORED_AS_WRITTEN.includes(resource.kind)) return;
  if (resource.live && !resource.incomplete) checkImmutable(resource, resource.live, context);
  const { apiVersion = "", schema } = resource;
  const rulesOfType = (type: string) => rulesFor(apiVersion, type);
  reportFaults(resource, context, (root, trial) => {
    const { maps } = survey(root, schema);
    if (maps.length > 0) trial.run(builtInMetadata, Node.of(trial, maps[0] as Visit));
    for (let index = 0; index < maps.length; index++) judgeMap(maps[index] as Visit, trial, rulesOfType);
  });
}

/** Holds a custom resource's metadata to the rules that all objects share. */
export function checkMetadata(resource: Resource, context: Context, isNamespaced: boolean): void {
  if (resource.partial) return;
  const schema = context.cluster.schema("v1", "ConfigMap");
  reportFaults(resource, context, (field, trial) => {
    const root = Node.of(trial, { parent: undefined, key: "", value: field.value, schema, field });
    trial.run(() => objectMetadata(root, { isNamespaced }), root);
  });
}

/** Reports the faults that both the object as written and the object as built have. */
function reportFaults(resource: Resource, context: Context, judge: (root: Field, trial: Trial) => void): void {
  const faultsOf = (root: Field, isCertain: ReturnType<typeof certaintyIn>) => {
    const trial = new Trial(context.cluster, isCertain);
    judge(root, trial);
    return trial.faults;
  };
  const faults = faultsOf(resource, certaintyIn(resource, context.cluster));
  if (faults.length === 0) return;
  const isPatch = faults.some(({ check }) => check === "required") && mayBePatch(resource, context);
  if (resource.incomplete || isPatch || !isSentAsWritten(resource)) {
    context.notChecked("completed by another tool");
    return;
  }
  const { built } = resource;
  const remaining = built === resource ? undefined : new Set(faultsOf(built, () => true).map(identityOf));
  for (const fault of faults) if (remaining?.has(identityOf(fault)) !== false) report(fault, context);
}

/** A patch may put items in another order, so their indexes are left out. */
function identityOf({ node, check }: Fault): string {
  const keysTo = ({ parent, key }: Visit): string =>
    parent ? `${keysTo(parent)}.${typeof key === "string" ? key : ""}` : "";
  return check + keysTo(node);
}

function report(
  { node, check, message, notes = [], at, severity, safe, unsafe }: Fault,
  { report, cluster }: Context,
): void {
  const field = fieldAt(node);
  const isDeferred = checks[check].severity === "error" && isRefusedLater(node, cluster);
  const edits = (safe ?? unsafe)?.(field);
  report(field, message, {
    check: node.within("CustomResourceValidation") ? "definition" : check,
    at,
    severity: isDeferred ? "warning" : severity,
    notes: isDeferred
      ? [...notes, `Kubernetes ${cluster.release} accepts the StatefulSet, and then refuses its pods.`]
      : notes,
    ...(safe && !isDeferred ? { safe: edits } : { unsafe: edits }),
  });
}
