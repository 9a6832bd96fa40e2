import type { Field, Refuse } from "../../src/plugin/index.ts";

export function rules(resource: Field, refuse: Refuse): void {
  const prefix = resource.at("spec", "addPrefix", "prefix");
  if (prefix.string?.startsWith("/") === false) refuse(prefix, "must start with a slash");
  for (const owner of [resource.at("spec"), resource.at("spec", "tls")]) {
    for (const authority of owner.at("rootCAs").items()) {
      const hasBoth = ["secret", "configMap"].every(
        (key) => authority.at(key).string && !authority.at(key).conditional,
      );
      if (hasBoth) refuse(authority, "cannot have both secret and configMap");
    }
  }
}
