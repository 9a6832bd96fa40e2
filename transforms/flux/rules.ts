import type { Field, Refuse } from "../../src/plugin/index.ts";
import { atMostOne, isSet } from "../shared/pack-fields.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const spec = resource.at("spec");
  const isMissing = (key: string) => spec.isMap && spec.at(key).state === "absent";
  switch (resource.at("kind").string) {
    case "HelmRelease":
      if (isMissing("chart") && isMissing("chartRef")) refuse(spec, "must have chart or chartRef");
      atMostOne(spec, ["chart", "chartRef"], refuse);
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
