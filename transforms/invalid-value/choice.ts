import type { Context, Resource } from "../../src/plugin/index.ts";
import { labelOf } from "../shared/paths.ts";
import { fieldAt, type Visit } from "../shared/schema-walk.ts";
import { isRefusedLater, isUnvalidated } from "../shared/unvalidated.ts";

const check = "choice";

export function checkChoice(visit: Visit, resource: Resource, { report, cluster }: Context): void {
  // An empty field gets its default. An empty item of a list has none.
  if (visit.value === "" && typeof visit.key === "string") return;
  const field = fieldAt(visit);
  if (field.state === "unknown") return;
  const { enum: choices = [], laterEnum } = visit.schema ?? {};
  const written = field.string ?? "";
  const all = choices.filter(Boolean).join(", ");
  const meant = choices.find((choice) => choice.toLowerCase() === written.trim().toLowerCase());
  const release = laterEnum?.[written];
  const label = labelOf(field);
  const isAccepted = isUnvalidated(visit, cluster) || isRefusedLater(visit, cluster);

  if (meant !== undefined) {
    const remedy = field.substituted ? `Use one of ${all}.` : `Write ${meant}.`;
    report(field, `${label} must match one of its choices letter for letter. ${remedy}`, {
      check,
      severity: isAccepted ? "warning" : "error",
      safe: [field.set(meant)],
    });
  } else if (release && cluster.assumed) {
    const message = `This value of ${label} needs Kubernetes ${release} or later. Pass --target to check it against your cluster's release.`;
    report(field, message, { check, severity: "note" });
  } else {
    const isReplaced = resource.built.at(...field.path.slice(resource.path.length)).value !== field.value;
    const isCertain = !(isReplaced || resource.incomplete || isAccepted);
    const remedy = `Use one of ${all}${release ? `, or upgrade the cluster to ${release}` : ""}.`;
    const message = `Kubernetes ${cluster.release} does not know this value of ${label}. ${remedy}`;
    report(field, message, { check, severity: isCertain ? "error" : "warning" });
  }
}
