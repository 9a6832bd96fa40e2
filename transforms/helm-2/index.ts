import { defineTransform } from "../../src/plugin/index.ts";

export default defineTransform({
  name: "helm-2",
  description: "Find what a chart has left from Helm 2, and Helm 3 ignores or refuses.",
  checks: {
    "crd-install": {
      description: "An object has the `crd-install` hook, which Helm 3 skips.",
      details:
        "Helm 3 never installs an object with a hook that it does not know. Move the definition to the chart's `crds/` " +
        "folder, without template actions, or remove the annotation to have it installed like any other object.",
      source: "https://helm.sh/docs/topics/charts_hooks/",
      cures: ['skipping unknown hook: "crd-install"'],
    },
    "built-in-object": {
      description: "A template uses `.Capabilities.TillerVersion` or `.Release.Time`.",
      details:
        "Helm 3 has neither. The fix writes `.Capabilities.HelmVersion` and `now`. It is unsafe, because a test of " +
        "Tiller's version may not hold for Helm's, and `now` prints another format.",
      source: "https://helm.sh/docs/topics/v2_v3_migration/",
      severity: "error",
      topic: "helm-2-object",
      cures: ["can't evaluate field TillerVersion in type …", "nil pointer evaluating interface {}.Seconds"],
    },
  },
  concerns: (_, kind) => kind === "CustomResourceDefinition",
  resource(resource, context) {
    const hook = resource.at("metadata", "annotations", "helm.sh/hook");
    if (!hook.string?.split(",").some((name) => name.trim() === "crd-install")) return;
    // Helm 3 installs what is in crds/ whatever its hooks say. The hook is kept there for Helm 2.
    const folders = resource.file.split(/[\\/]/).slice(0, -1);
    if (folders.includes("crds") && !folders.includes("templates")) return;
    const message =
      "Helm 3 never installs an object that has the crd-install hook. Move the definition to the chart's crds/ folder.";
    context.report(hook, message, { check: "crd-install" });
  },
});
