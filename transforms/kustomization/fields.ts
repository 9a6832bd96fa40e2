import { appendAll, type Rewriter } from "./rewrite.ts";

export function checkVersion({ at, report }: Rewriter): void {
  const version = at("apiVersion");
  const kind = at("kind").string ?? "Kustomization";
  const wanted = `kustomize.config.k8s.io/${kind === "Component" ? "v1alpha1" : "v1beta1"}`;
  const isKnown = kind === "Component" || kind === "Kustomization";
  // Any other group is another tool's.
  if (!isKnown || version.string === wanted || !/^(?:kustomize\.config\.k8s\.io\/)?v\d\w*$/.test(version.string ?? ""))
    return;
  report(version, `Kustomize refuses a ${kind} at ${version.string}. Use ${wanted}.`, {
    check: "version",
    safe: [version.set(wanted)],
  });
}

export function checkRenamedLists({ at, deprecate }: Rewriter): void {
  deprecate("bases", "bases", "List the bases at the end of resources.", (field) => appendAll(field, at("resources")));
  deprecate("imageTags", "image-tags", "List its entries under images.", (field) => appendAll(field, at("images")));
}

export function checkCommonLabels({ at, deprecate }: Rewriter): void {
  deprecate("commonLabels", "common-labels", "Use labels with includeSelectors: true.", (field) => {
    const labels = at("labels");
    if (!field.isMap || (labels.state !== "absent" && !labels.isList)) return undefined;
    const entry = labels.at(labels.items().length);
    const created = labels.isList ? [] : [labels.set([], { before: String(field.key) })];
    return [...created, field.moveTo(entry.at("pairs")), entry.at("includeSelectors").set(true)];
  });
}
