import { defineTransform } from "../../src/plugin/index.ts";
import { referencesIn } from "../shared/references.ts";
import { MOVING_KIND } from "./gaps.ts";
import { checks, page } from "./page.ts";
import { checkReference } from "./reference.ts";
import { checkRules } from "./rules.ts";
import { checkVersionedGroups } from "./versioned-group.ts";

export default defineTransform({
  name: "stale-reference",
  description: "Update a reference, an RBAC rule or a webhook rule that names a removed API.",
  page,
  checks,
  gathers: (has) => (has("Role") || has("ClusterRole") ? [MOVING_KIND, "PodSecurityPolicy"] : []),
  // No `concerns`: an object of any kind may have owner references.
  resource(resource, context) {
    for (const reference of referencesIn(resource, context.cluster)) checkReference(reference, context);
    checkVersionedGroups(resource, context);
    checkRules(resource, context);
  },
});
