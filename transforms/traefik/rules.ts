import type { Field, Refuse } from "../../src/plugin/index.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const prefix = resource.at("spec", "addPrefix", "prefix");
  if (prefix.string?.startsWith("/") === false) refuse(prefix, "must start with a slash");
}
