import type { Field, Refuse } from "../../src/plugin/index.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const venafi = resource.at("spec", "venafi");
  const services = ["tpp", "cloud", "ngts"].map((key) => venafi.at(key));
  if (!venafi.isMap || services.some((each) => each.state === "unknown" || each.conditional)) return;
  if (services.filter((each) => each.state === "known").length !== 1)
    refuse(venafi, "must have exactly one of tpp, cloud and ngts");
}
