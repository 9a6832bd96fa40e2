// Holds a built-in object to the server's rules.
import type { Cluster, Context, Field, Resource } from "../../src/plugin/index.ts";
import { isRefusedLater } from "../invalid-value/unvalidated.ts";
import { fieldAt, survey } from "../shared/schema-walk.ts";
import { certaintyIn, isSentAsWritten } from "./certainty.ts";
import { checks } from "./checks.ts";
import { checkImmutable } from "./immutable.ts";
import { type Fault, Node, Trial } from "./node.ts";
import { rulesFor } from "./rules/index.ts";
import { objectMetadata } from "./rules/metadata.ts";
import { judgeMap } from "./table.ts";

/** Requests and records, which follow rules of their own. */
const NOT_STORED_AS_WRITTEN = /^(?:Event|Binding|Eviction|ComponentStatus)$/;

export function checkBuiltIn(resource: Resource, context: Context): void {
  if (resource.partial || NOT_STORED_AS_WRITTEN.test(resource.kind ?? "")) return;
  if (resource.live && !resource.incomplete) checkImmutable(resource, resource.live, context);
  let faults = faultsOf(resource, resource, context.cluster, certaintyIn(resource, context.cluster));
  if (faults.length === 0) return;
  if (resource.incomplete || !isSentAsWritten(resource)) {
    context.notChecked("completed by another tool");
    return;
  }
  if (resource.built !== resource) {
    const remaining = new Set(faultsOf(resource.built, resource, context.cluster, () => true).map(identityOf));
    faults = faults.filter((fault) => remaining.has(identityOf(fault)));
  }
  for (const fault of faults) report(fault, context);
}

function faultsOf(
  root: Field,
  resource: Resource,
  cluster: Cluster,
  isCertain: ReturnType<typeof certaintyIn>,
): Fault[] {
  const { maps } = survey(root, resource.schema);
  const trial = new Trial(cluster, isCertain);
  const rulesOfType = (type: string) => rulesFor(resource.apiVersion ?? "", type);
  if (maps[0]) trial.run(objectMetadata, Node.of(trial, maps[0]));
  for (const map of maps) judgeMap(map, trial, rulesOfType);
  return trial.faults;
}

/** A patch may put items in another order, so their indexes are left out. */
function identityOf({ node, check }: Fault): string {
  const keys: (string | number)[] = [];
  for (let visit = node.parent && (node as typeof node.parent); visit; visit = visit.parent) keys.push(visit.key);
  return `${check} ${keys.filter((key) => typeof key === "string")}`;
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
