import { defineTransform } from "../../src/plugin/index.ts";
import { referencesIn } from "../shared/references.ts";
import { checkObject } from "./object.ts";
import { page } from "./page.ts";
import { checkRbacGroups } from "./rbac.ts";
import { checkReference } from "./reference.ts";

export default defineTransform({
  name: "missing-group",
  description: "Give an apiVersion, of an object or in a reference, the group that it lacks or has wrong.",
  page,
  resource(resource, context) {
    checkObject(resource, context);
    for (const reference of referencesIn(resource, context.cluster)) checkReference(reference, resource, context);
    checkRbacGroups(resource, context);
  },
});
