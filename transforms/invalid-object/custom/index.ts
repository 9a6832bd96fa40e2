// Holds a custom resource to its CRDs.

import type { Cluster, Context, Resource } from "../../../src/plugin/index.ts";
import type { ValueMap } from "../../shared/values.ts";
import { checkMetadata } from "../built-in.ts";
import { BRANCH, isSentAsWritten } from "../certainty.ts";
import { type Definition, definitionsOf, type Version } from "./definitions.ts";
import { type Fault, faultsIn } from "./judge.ts";
import { reportFaults, type Verdict } from "./report.ts";
import { holdsUnknown, UNREAD } from "./schema.ts";
import { governs } from "./trust.ts";
import { reportVersion } from "./versions.ts";

export { customChecks } from "./checks.ts";

/** The groups of files that configure a tool, and are never sent to a cluster. */
const TOOL_GROUP =
  /(?:^|\.)config\.k8s\.io$|^(?:kubeadm|audit|kops|client\.authentication|apiserver)\.k8s\.io$|^(?:kind\.(?:x-|sigs\.)k8s\.io|eksctl\.io|k3d\.io|kpt\.dev|backstage\.io|kuttl\.dev|(?:cli|chainsaw)\.kyverno\.io|krew\.googlecontainertools\.github\.com|install\.istio\.io|config\.kubernetes\.io|kapp\.k14s\.io|(?:kbld|vendir)\.k14s\.io|kubescheduler\.k8s\.io)$/;

const COMPLETED = "completed by another tool";

export const gathers = (has: (kind: string) => boolean) =>
  has("CustomResourceDefinition") ? ["CustomResourceDefinition", "MutatingWebhookConfiguration"] : [];

/** A CRD's group has a dot in it. */
export function isCustom(apiVersion: string, kind: string, cluster: Cluster): boolean {
  const group = /^([^/]+\.[^/]+)\/[^/]+$/.exec(apiVersion)?.[1];
  return !!group && kind !== "" && !TOOL_GROUP.test(group) && !cluster.api(apiVersion, kind);
}

export function checkCustom(resource: Resource, context: Context): void {
  const annotation = (name: string) => resource.at("metadata", "annotations", `config.kubernetes.io/${name}`);
  const configuresTool = annotation("function").exists || (annotation("local-config").text ?? "false") !== "false";
  // A generator may make a CRD of every type in a package, those of a tool's settings included.
  const isSettings = ["metadata", "spec"].every((key) => resource.at(key).state === "absent");
  if (resource.partial || configuresTool || isSettings) return;
  const obstacle = judgeObject(resource, context);
  if (obstacle) context.notChecked(obstacle);
}

/** Returns why the object cannot be judged, if that is so. */
function judgeObject(resource: Resource, context: Context): string | undefined {
  const [group = "", name = ""] = (resource.apiVersion ?? "").split("/");
  const definitions = definitionsOf(group, resource.kind ?? "", context);
  const governing = definitions.filter((definition) => governs(definition.resource, resource));
  // Any CRD may speak for the object, but only one that governs it may speak against it.
  const serves = (definition: Definition) => servedBy(definition, name);
  if (governing.length === 0 || (definitions.some(serves) && !governing.some(serves))) return "no CRD";
  if (resource.at("sops", "mac").exists || !isSentAsWritten(resource)) return COMPLETED;

  const { built } = resource;
  if (built !== resource && built.at("apiVersion").string !== resource.apiVersion) return COMPLETED;
  const hasBranches = BRANCH.test(resource.source);
  const judge = (version: Version, object = built) => {
    const faults = faultsIn(object.value as ValueMap, version, context.cluster, hasBranches);
    return hasBranches ? faults.filter((fault) => holdsInEveryRendering(fault, resource)) : faults;
  };
  const verdict = mildestVerdict(definitions, name, judge);
  const mayBeTaken = verdict?.faults.length !== 0 && definitions.some((each) => each.isHidden && !serves(each));
  if (mayBeTaken || verdict?.version.schema === UNREAD) return "a templated CRD";

  if (!verdict || verdict.version.deprecated) {
    const isSpeltOut =
      !hasBranches && resource.entries().every(({ key, value }) => key === "metadata" || !holdsUnknown(value));
    const fits = (version: Version) => isSpeltOut && version.schema !== UNREAD && judge(version).length === 0;
    reportVersion(resource, governing, fits, context);
  }
  if (!verdict) return undefined;
  if (resource.incomplete) return COMPLETED;
  checkMetadata(resource, context, verdict.definition.isNamespaced);
  if (verdict.faults.length > 0)
    reportFaults(verdict, built === resource ? undefined : judge(verdict.version, resource), resource, context);
  return undefined;
}

function servedBy({ versions }: Definition, name: string): Version | undefined {
  return versions.find((version) => version.served && version.name === name);
}

/** An object is wrong only if every CRD that serves its version says so. */
function mildestVerdict(definitions: readonly Definition[], name: string, judge: (version: Version) => Fault[]) {
  let mildest: Verdict | undefined;
  for (const definition of definitions) {
    const version = servedBy(definition, name);
    if (!version) continue;
    const verdict = { definition, version, faults: judge(version) };
    if (!mildest || gravity(verdict) < gravity(mildest)) mildest = verdict;
    if (gravity(mildest) === 0) break;
  }
  return mildest;
}

function gravity({ version, faults }: Verdict): number {
  return (faults.some(({ kind }) => kind !== "pruned") ? 1e6 : 0) + faults.length + (version.deprecated ? 0.5 : 0);
}

/** A template is read in a few of its renderings, which need not be ones that its values can give. */
function holdsInEveryRendering({ kind, path }: Fault, resource: Resource): boolean {
  if (resource.at("apiVersion").conditional || resource.at("metadata").conditional) return false;
  if (kind === "required") return !resource.source.includes(`${path.at(-1)}:`);
  return resource.at(...path).value !== null;
}
