// Whether what a rule read is what the server will read. This is asked only once a rule has found a fault.

import type { Cluster, Context, Resource } from "../../src/plugin/index.ts";
import { folderOf } from "../shared/files.ts";
import { fieldAt, hasType, isUnderCondition, type Visit } from "../shared/schema-walk.ts";
import { isUnvalidated } from "../shared/unvalidated.ts";
import type { Node } from "./node.ts";

/** Kustomize's vars, and the references of tools that fetch secrets while they deploy. */
export const FILLED_LATER = /\$\(|<path:[^>]*>|^ref\+\w+:\/\/|^ENC\[/;
export const BRANCH = /\{\{-?\s*(?:if|range|with|else)\b|\{%|%\{/;

/** Marks of an object that is a patch, is completed by ytt, sed or a plugin, or is never sent to a cluster. */
const NOT_SENT_AS_WRITTEN =
  /\$(?:patch|retainKeys|setElementOrder)\b|^\s*#@[ o]|: +#@ |: +#+\w+#+\s*$|avp\.kubernetes\.io\/|config\.kubernetes\.io\/local-config\W+true|fluxcd\.io\/ssa\W+merge|sync-options\b.*\bValidate=false/im;

export function isSentAsWritten(resource: Resource): boolean {
  return !NOT_SENT_AS_WRITTEN.test(resource.source);
}

/** Such as `patches/api.yaml` or `more-memory.patch.yaml`, as kubeadm and `kubectl patch` read. */
const NAMED_AS_PATCH = /(?:^|[\\/])patches[\\/]|(?:^|[-_.\\/])patch(?:es)?[-_.][^\\/]*$/i;

/** For an object that lacks a required field. A script may add a file to the kustomization beside it, as a patch. */
export function mayBePatch(resource: Resource, context: Context): boolean {
  const { file } = resource;
  if (NAMED_AS_PATCH.test(file) || isShapedAsPatch(resource)) return true;
  const folder = folderOf(resource);
  const kustomizations = context.objects("Kustomization").filter((each) => /kustomization[^\\/]*$/i.test(each.file));
  const lists = (each: Resource) =>
    each
      .at("resources")
      .items()
      .some(({ text }) => text?.endsWith(file.slice(folder.length)));
  return kustomizations.some((each) => folderOf(each) === folder) && !kustomizations.some(lists);
}

/** A workload that only names its containers, with no image, selector or pod labels, is a patch that a script applies. */
function isShapedAsPatch(resource: Resource): boolean {
  const [spec, containers] = [resource.at("spec"), resource.containers()];
  return (
    resource.apiVersion === "apps/v1" &&
    containers.length > 0 &&
    containers.every((container) => !container.at("image").exists) &&
    !spec.at("selector").exists &&
    !spec.at("template", "metadata", "labels").exists
  );
}

export function certaintyIn(resource: Resource, cluster: Cluster): (read: Node, faulty: Node) => boolean {
  let hasBranches: boolean | undefined;
  return (read, faulty) => {
    if (!isUnderstood(read) || isUnvalidated(nearestWritten(read), cluster)) return false;
    const field = fieldAt(read);
    if (field.state === "unknown" || FILLED_LATER.test(read.text)) return false;
    if (read.isCounted && (field.fragments().length > 0 || !read.keys().every((key) => isUnderstood(read.child(key)))))
      return false;
    if (!read.exists && cluster.assumed && hasLaterField(read.parent)) return false;

    // A template is read in a few of its renderings, which need not be ones that its values can give.
    hasBranches ??= BRANCH.test(resource.source);
    if (!hasBranches) return true;
    if (read.isCounted && read.exists) return false;
    if (!read.exists) return typeof read.key === "string" && !resource.source.includes(`${read.key}:`);
    return holds(read, faulty) || !isUnderCondition(field);
  };
}

function nearestWritten(visit: Visit): Visit {
  return visit.value === undefined && visit.parent ? nearestWritten(visit.parent) : visit;
}

/** It and all that holds it have the right type, and a key without a placeholder. */
function isUnderstood(visit: Visit): boolean {
  const { parent, key, value, schema } = visit;
  if (!parent) return true;
  if (schema && value !== undefined && !hasType(value, schema)) return false;
  return fieldAt(visit).key === key && !FILLED_LATER.test(String(key)) && isUnderstood(parent);
}

/** A newer cluster may take that field in place of the one that is missing. */
function hasLaterField(map: Visit | undefined): boolean {
  const later = map?.schema?.laterFields;
  return !!later && Object.keys(map.value ?? {}).some((key) => later[key]);
}

function holds(outer: Visit, inner: Visit): boolean {
  const { path } = fieldAt(inner);
  return fieldAt(outer).path.every((step, index) => step === path[index]);
}
