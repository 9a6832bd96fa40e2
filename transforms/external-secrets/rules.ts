import type { Field, Refuse } from "../../src/plugin/index.ts";
import { exactlyOne } from "../shared/pack-fields.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const provider = resource.at("spec", "provider");
  exactlyOne(provider.at("doppler", "auth"), ["secretRef", "oidcConfig"], refuse);
  exactlyOne(provider.at("pulumi"), ["auth", "accessToken"], refuse);
  exactlyOne(provider.at("secretserver", "password"), ["value", "secretRef"], refuse);
  exactlyOne(provider.at("secretserver", "username"), ["value", "secretRef"], refuse);
}
