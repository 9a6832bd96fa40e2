import type { Field, Refuse } from "../../src/plugin/index.ts";
import { exactlyOne } from "../shared/pack-fields.ts";

export function rules(resource: Field, refuse: Refuse): void {
  exactlyOne(resource.at("spec", "venafi"), ["tpp", "cloud", "ngts"], refuse);
}
