import { type Context, defineTransform, type Field, type Resource } from "../../src/plugin/index.ts";
import { likelyPlaces, likelySpelling } from "../shared/intent.ts";
import { pathOf } from "../shared/paths.ts";
import { dependsOnBranch, fieldAt, survey } from "../shared/schema-walk.ts";
import { checks, page } from "./page.ts";

const PATCH_DIRECTIVE = /^\$(?:patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/;
/** Any other key is more likely text that YAML read as a key, such as a `//` comment, than a field's name. */
const LOOKS_LIKE_A_NAME = /^[\w./-]+$/;

export default defineTransform({
  name: "unknown-field",
  description: "Point out misspelt, misplaced and duplicate keys.",
  page,
  checks,
  resource(resource, context) {
    for (const field of resource.duplicated()) reportDuplicate(field, resource, context);
    if (!context.cluster.serves(resource.apiVersion ?? "", resource.kind ?? "")) return;
    for (const visit of survey(resource).undeclared) {
      const field = fieldAt(visit);
      const holdsPlaceholder = field.key !== visit.key;
      if (holdsPlaceholder || PATCH_DIRECTIVE.test(String(field.key)) || dependsOnBranch(field, resource)) continue;
      if (!needsNewerAutoscaler(field, resource)) reportUnknown(field, resource, context);
      else
        context.report(
          field,
          `autoscaling/v1 has no field ${field.key}, so kubectl refuses the object. Use apiVersion: autoscaling/v2.`,
          { check: "undeclared", at: "key" },
        );
    }
  },
});

/** The key is right and the object's version is wrong, so it must not be moved or removed. */
function needsNewerAutoscaler({ key, parent }: Field, { apiVersion }: Resource): boolean {
  return apiVersion === "autoscaling/v1" && parent?.key === "spec" && (key === "metrics" || key === "behavior");
}

function reportDuplicate(field: Field, resource: Resource, { report }: Context): void {
  const startsObject = field.path.length === resource.path.length + 1 && field.key === "kind";
  const remedy = startsObject ? "If these are two objects, put --- between them." : "Merge them, or remove the others.";
  const message = `${field.key} is written ${field.duplicates + 1} times in this map, and only this last one counts. ${remedy}`;
  report(field, message, { check: "duplicate-key", at: "key" });
}

function reportUnknown(field: Field, resource: Resource, { report, cluster }: Context): void {
  const parent = field.parent as Field;
  const key = String(field.key);
  const { name, laterFields } = parent.schema ?? {};
  const say = (check: keyof typeof checks, message: string, unsafe?: ReturnType<Field["rename"]> | false) =>
    report(field, message, { check, at: "key", unsafe: unsafe ? [unsafe] : undefined });

  const release = laterFields?.[key];
  if (release && cluster.assumed) {
    const message = `${name} has the field ${key} from Kubernetes ${release} on. Pass --target to check it against your cluster's release.`;
    report(field, message, { check: "newer", at: "key", severity: "note" });
    return;
  }
  if (release) {
    say("newer", `${name} has no field ${key} in ${cluster.release}. Upgrade the cluster to ${release}, or remove it.`);
    return;
  }
  if (!LOOKS_LIKE_A_NAME.test(key)) {
    const remedy = "Look for a comment, an unusual character or wrong indentation here.";
    say("undeclared", `This text is read as a key, and ${name} has no such field. ${remedy}`);
    return;
  }

  const cause = `${name} has no field ${key} in ${cluster.release}`;
  const spelling = likelySpelling(field);
  if (name === "LabelSelector" && !spelling && !field.isMap && !field.isList) {
    const label = parent.at("matchLabels", key);
    say(
      "misplaced",
      `${cause}. A selector's labels go under matchLabels, so move it there.`,
      !label.exists && field.moveTo(label),
    );
    return;
  }
  const places = spelling?.toLowerCase() === key.toLowerCase() ? [] : likelyPlaces(field, resource);
  const [place] = places;
  if (place) {
    const where = places.map((each) => placeOf(each.parent as Field, resource)).join(" or ");
    const canMove = places.length === 1 && !place.exists;
    say("misplaced", `${cause}, so it has no effect here. Move it ${where}.`, canMove && field.moveTo(place));
  } else if (spelling) {
    const canRename = !parent.at(spelling).exists;
    say("misspelt", `${cause}, so it has no effect. Did you mean ${spelling}?`, canRename && field.rename(spelling));
  } else {
    say("undeclared", `${cause}, so kubectl refuses the object. Correct the key, or remove it.`);
  }
}

function placeOf(field: Field, resource: Resource): string {
  const path = pathOf(field, resource);
  return path === "" ? "to the top level" : `under ${path}`;
}
