import { type Context, defineTransform, type Resource, type Schema, type Value } from "../../src/plugin/index.ts";
import { fieldAt, hasType, isFileMode, isUnderStatus, survey, type Visit } from "../shared/schema-walk.ts";
import { checkChoice } from "./choice.ts";
import { checkKind } from "./kind.ts";
import { checks, page } from "./page.ts";
import { checkQuantity, isPlainQuantity } from "./quantity.ts";
import { checkMode, checkTime, checkType, checkWidth } from "./types.ts";

const HIGHEST_MODE = 0o777;

export default defineTransform({
  name: "invalid-value",
  description: "Repair values of the wrong type, bad quantities and choices in the wrong case.",
  page,
  checks,
  // A misspelt kind is known by its version alone.
  concerns: (apiVersion, _, cluster) => cluster.apis().some((api) => api.apiVersion === apiVersion),
  resource(resource, context) {
    if (context.cluster.serves(resource.apiVersion ?? "", resource.kind ?? ""))
      for (const visit of survey(resource).doubtful) checkValue(visit, resource, context);
    else checkKind(resource, context);
  },
});

function checkValue(visit: Visit, resource: Resource, context: Context): void {
  const { value, schema, key } = visit as Visit & { value: Value; schema: Schema };
  // Kustomize puts a value of any type in place of a var.
  if (typeof value === "string" && value.includes("$(")) return;
  if (!hasType(value, schema)) checkType(fieldAt(visit), schema, context);
  else if (schema.enum) !isUnderStatus(visit) && checkChoice(visit, resource, context);
  else if (schema.type === "quantity") !isPlainQuantity(value, key) && checkQuantity(fieldAt(visit), context);
  else if (schema.format === "date-time") checkTime(fieldAt(visit), context);
  else if (isFileMode(key)) (value as number) > HIGHEST_MODE && checkMode(fieldAt(visit), context);
  else checkWidth(fieldAt(visit), schema, context);
}
