import type { Field, Refuse } from "../../src/plugin/index.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const metrics = resource.at("spec", "kafka", "metricsConfig");
  if (metrics.at("type").string === "jmxPrometheusExporter" && metrics.at("valueFrom").state === "absent") {
    refuse(metrics.at("valueFrom"), "is required");
  }
  const rack = resource.at("spec", "kafka", "rack");
  if (rack.isMap && ["type", "topologyKey"].every((key) => rack.at(key).state === "absent"))
    refuse(rack.at("topologyKey"), "is required");
}
