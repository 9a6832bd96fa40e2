import { defineTransform } from "../../src/plugin/index.ts";
import { checkBuiltIn } from "./built-in.ts";
import { checks, page } from "./checks.ts";
import { checkCustom, customChecks, gathers, isCustom } from "./custom/index.ts";

export default defineTransform({
  name: "invalid-object",
  description: "Find what the API server's own validation refuses, beyond the schema's types.",
  page,
  checks: { ...checks, ...customChecks },
  gathers: (has) => ["Kustomization", ...gathers(has)],
  // An object at a removed version is judged once it has been migrated.
  concerns: (apiVersion, kind, cluster) => cluster.serves(apiVersion, kind) || isCustom(apiVersion, kind, cluster),
  resource(resource, context) {
    if (context.cluster.serves(resource.apiVersion ?? "", resource.kind ?? "")) checkBuiltIn(resource, context);
    else checkCustom(resource, context);
  },
});
