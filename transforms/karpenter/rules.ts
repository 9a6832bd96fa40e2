// The CRDs' rules that span fields, or that a pattern cannot state.
import type { Field, Refuse } from "../../src/plugin/index.ts";
import { exactlyOne, isAbsent, isSet } from "../shared/pack-fields.ts";

const RESERVED_LABEL = /^(kubernetes\.io\/hostname$|([\w.-]+\.)?karpenter\.sh\/(?!capacity-type$))/;
const RESERVED_TAG =
  /^(kubernetes\.io\/cluster|eks:eks-cluster-name$|karpenter\.sh\/(nodepool|nodeclaim)$|karpenter\.k8s\.aws\/ec2nodeclass$)/;

export function rules(resource: Field, refuse: Refuse): void {
  const kind = resource.at("kind").string;
  if (kind === "NodePool") checkNodePool(resource.at("spec"), refuse);
  if (kind === "EC2NodeClass" && resource.at("spec").isMap) checkNodeClass(resource.at("spec"), refuse);
}

function checkNodePool(spec: Field, refuse: Refuse): void {
  const reserved = "is a label that only Karpenter may set";
  for (const label of spec.at("template", "metadata", "labels").entries()) {
    if (RESERVED_LABEL.test(String(label.key))) refuse(label, reserved);
  }
  for (const requirement of spec.at("template", "spec", "requirements").items()) {
    const [key, values] = [requirement.at("key"), requirement.at("values")];
    const operator = requirement.at("operator").string ?? "";
    if (RESERVED_LABEL.test(key.string ?? "")) refuse(key, reserved);
    if (
      values.state === "unknown" ||
      values.fragments().length > 0 ||
      values.items().some((value) => value.conditional)
    )
      continue;
    const count = values.items().length;
    if (operator === "In" && count < (requirement.at("minValues").number ?? 1))
      refuse(values, "must have at least one value, and no fewer than minValues");
    if (/^[GL]te?$/.test(operator) && (count !== 1 || !/^\d+$/.test(values.at(0).string ?? "0")))
      refuse(values, `must be one whole number for ${operator}`);
  }
  for (const budget of spec.at("disruption", "budgets").items()) {
    const [schedule, duration] = [budget.at("schedule"), budget.at("duration")];
    if ((isSet(schedule) && isAbsent(duration)) || (isSet(duration) && isAbsent(schedule)))
      refuse(budget, "must have both schedule and duration, or neither");
  }
}

function checkNodeClass(spec: Field, refuse: Refuse): void {
  exactlyOne(spec, ["role", "instanceProfile"], refuse);
  for (const tag of spec.at("tags").entries())
    if (RESERVED_TAG.test(String(tag.key))) refuse(tag, "is a tag that only Karpenter may set");
  for (const key of ["subnetSelectorTerms", "securityGroupSelectorTerms", "amiSelectorTerms"]) {
    const terms = spec.at(key).items();
    if (spec.at(key).isList && terms.length + spec.at(key).fragments().length === 0)
      refuse(spec.at(key), "must not be empty");
    const isMixed = (term: Field) =>
      isSet(term.at("id")) && ["tags", "name", "owner"].some((other) => isSet(term.at(other)));
    // The CRD lets a subnet or security group term mix them, as long as some other term does not.
    for (const term of key === "amiSelectorTerms" || terms.every(isMixed) ? terms.filter(isMixed) : [])
      refuse(term, "cannot have other fields beside id");
    for (const tag of terms.flatMap((term) => term.at("tags").entries()))
      if (tag.string === "") refuse(tag, 'must not be empty: "*" matches any value');
  }
  const images = spec.at("amiSelectorTerms").items();
  if (images.length > 0 && isAbsent(spec.at("amiFamily")) && images.every((term) => isAbsent(term.at("alias")))) {
    refuse(spec.at("amiFamily"), "is required, unless amiSelectorTerms has an alias");
  }
  for (const mapping of spec.at("blockDeviceMappings").items()) {
    const ebs = mapping.at("ebs");
    if (ebs.isMap && isAbsent(ebs.at("snapshotID")) && isAbsent(ebs.at("volumeSize")))
      refuse(ebs, "must have snapshotID or volumeSize");
  }
  const [soft, grace] = [spec.at("kubelet", "evictionSoft"), spec.at("kubelet", "evictionSoftGracePeriod")];
  for (const [map, other] of [
    [soft, grace],
    [grace, soft],
  ] as const) {
    for (const signal of map.entries())
      if (isAbsent(other.at(String(signal.key)))) refuse(signal, `needs the same key in ${other.key}`);
  }
}
