import { defineTransform } from "../../src/plugin/index.ts";
import { isServed, walkSchema } from "../shared/schema-walk.ts";
import { checkKind } from "./kind.ts";
import { page } from "./page.ts";
import { checkQuantity, isPlainQuantity } from "./quantity.ts";
import { checkChoice, checkMode, checkType, hasType, isBadMode } from "./types.ts";

export default defineTransform({
  name: "invalid-value",
  description: "Repair values of the wrong type, bad quantities and choices in the wrong case.",
  page,
  resource(resource, context) {
    checkKind(resource, context);
    if (!isServed(resource, context.cluster)) return;
    walkSchema(resource, (value, schema, locate, key) => {
      if (!schema || value === null) return;
      // Kustomize puts a value of any type in place of a var.
      if (typeof value === "string" && value.includes("$(")) return;
      if (!hasType(value, schema)) checkType(locate(), schema, context);
      else if (schema.enum && value !== "" && !schema.enum.includes(value as string))
        checkChoice(locate(), schema.enum, context);
      else if (schema.type === "quantity" && !isPlainQuantity(value, key)) checkQuantity(locate(), context);
      else if (isBadMode(value, key)) checkMode(locate(), context);
    });
  },
});
