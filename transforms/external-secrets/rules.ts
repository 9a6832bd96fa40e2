import type { Field, Refuse } from "../../src/plugin/index.ts";

/** Places under a store's provider that need exactly one of some fields. */
const ONE_OF = [
  [
    ["doppler", "auth"],
    ["secretRef", "oidcConfig"],
  ],
  [["pulumi"], ["auth", "accessToken"]],
  [
    ["secretserver", "password"],
    ["value", "secretRef"],
  ],
  [
    ["secretserver", "username"],
    ["value", "secretRef"],
  ],
] as const;

export function rules(resource: Field, refuse: Refuse): void {
  for (const [path, keys] of ONE_OF) {
    const map = resource.at("spec", "provider", ...path);
    const fields = keys.map((key) => map.at(key));
    if (!map.isMap || fields.some((each) => each.conditional || (!each.exists && each.state === "unknown"))) continue;
    if (fields.filter((each) => each.state !== "absent").length !== 1)
      refuse(map, `must have exactly one of ${keys.join(" and ")}`);
  }
}
