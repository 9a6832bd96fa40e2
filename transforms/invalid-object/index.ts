import { defineTransform } from "../../src/plugin/index.ts";
import { checkBuiltIn } from "./built-in.ts";
import { checks, page } from "./checks.ts";

export default defineTransform({
  name: "invalid-object",
  description: "Find what the API server's own validation refuses, beyond the schema's types.",
  page,
  checks,
  // An object at a removed version is judged once it has been migrated.
  concerns: (apiVersion, kind, cluster) => cluster.serves(apiVersion, kind),
  resource(resource, context) {
    if (context.cluster.serves(resource.apiVersion ?? "", resource.kind ?? "")) checkBuiltIn(resource, context);
  },
});
