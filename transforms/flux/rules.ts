import type { Field, Refuse } from "../../src/plugin/index.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const spec = resource.at("spec");
  const isSet = (field: Field) => field.exists && field.state !== "absent" && !field.conditional;
  const isMissing = (key: string) => spec.isMap && spec.at(key).state === "absent";
  switch (resource.at("kind").string) {
    case "HelmRelease":
      if (isMissing("chart") && isMissing("chartRef")) refuse(spec, "must have chart or chartRef");
      if (isSet(spec.at("chart")) && isSet(spec.at("chartRef")))
        refuse(spec.at("chartRef"), "cannot be set beside chart");
      break;
    case "HelmChart":
      if (isSet(spec.at("verify")) && ["Bucket", "GitRepository"].includes(spec.at("sourceRef", "kind").string ?? "")) {
        refuse(spec.at("verify"), "works only for a chart from a HelmRepository");
      }
      break;
    case "Receiver":
      if (isMissing("secretRef") && (spec.at("type").string ?? "generic-oidc") !== "generic-oidc") {
        refuse(spec.at("secretRef"), "is required");
      }
  }
}
