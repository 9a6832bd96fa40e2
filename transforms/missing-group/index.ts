import { defineTransform } from "../../src/plugin/index.ts";
import { referencesIn } from "../shared/references.ts";
import { checkObject } from "./object.ts";
import { checks, page } from "./page.ts";
import { checkRbacGroups } from "./rbac.ts";
import { checkReference } from "./reference.ts";

export default defineTransform({
  name: "missing-group",
  description: "Correct an apiVersion whose group is missing or wrong, on an object or in a reference.",
  page,
  checks,
  // No `concerns`: an object of any kind may have owner references.
  resource(resource, context) {
    checkObject(resource, context);
    for (const reference of referencesIn(resource, context.cluster)) checkReference(reference, resource, context);
    checkRbacGroups(resource, context);
  },
});
