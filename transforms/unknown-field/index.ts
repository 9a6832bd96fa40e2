import { type Context, defineTransform, type Field, type Resource } from "../../src/plugin/index.ts";
import { likelyPlaces, likelySpelling } from "../shared/intent.ts";
import { pathOf } from "../shared/paths.ts";
import { dependsOnBranch, isServed, walkSchema } from "../shared/schema-walk.ts";
import { page } from "./page.ts";

const PATCH_DIRECTIVE = /^\$(?:patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/;

export default defineTransform({
  name: "unknown-field",
  description: "Point out misspelt, misplaced and duplicate keys.",
  page,
  resource(resource, context) {
    for (const field of resource.duplicated()) {
      const startsObject = field.path.length === resource.path.length + 1 && field.key === "kind";
      const remedy = startsObject
        ? "if these are two objects, put --- between them"
        : "merge them or remove the others";
      const message = `${field.key} is written ${field.duplicates + 1} times in this map, and only this last one counts: ${remedy}`;
      context.report(field, message, { at: "key" });
    }
    if (!isServed(resource, context.cluster)) return;
    walkSchema(resource, (_, schema, locate, key) => {
      if (schema || PATCH_DIRECTIVE.test(String(key))) return;
      const field = locate();
      const holdsPlaceholder = field.key !== key;
      if (!holdsPlaceholder && !dependsOnBranch(field, resource)) reportUnknown(field, resource, context);
    });
  },
});

function reportUnknown(field: Field, resource: Resource, { report, cluster }: Context): void {
  const parent = field.parent as Field;
  const cause = `${parent.schema?.name} has no field ${field.key} in ${cluster.release}`;
  const spelling = likelySpelling(field);
  const places = spelling?.toLowerCase() === String(field.key).toLowerCase() ? [] : likelyPlaces(field, resource);
  const [place] = places;
  const wakes = "and it has had no effect so far";

  if (place) {
    const where = places.map((each) => placeOf(each.parent as Field, resource)).join(" or ");
    const canMove = places.length === 1 && !place.exists;
    report(field, `${cause}, ${wakes}: it belongs ${where}`, {
      at: "key",
      ...(canMove && { unsafe: [field.moveTo(place)] }),
    });
  } else if (spelling) {
    const canRename = !parent.at(spelling).exists;
    report(field, `${cause}, ${wakes}: did you mean ${spelling}?`, {
      at: "key",
      ...(canRename && { unsafe: [field.rename(spelling)] }),
    });
  } else {
    report(field, `${cause}, so kubectl refuses the object unless the cluster is newer: remove it`, { at: "key" });
  }
}

function placeOf(field: Field, resource: Resource): string {
  const path = pathOf(field, resource);
  return path === "" ? "at the top level" : `under ${path}`;
}
