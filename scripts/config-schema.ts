import type { Transform } from "../src/plugin/index.ts";

/** The JSON Schema of `.manifix.yaml`, for editors. */
export function configSchema(transforms: readonly Transform[], packs: readonly Transform[]) {
  const strings = { type: "array", items: { type: "string" } };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "manifix config",
    type: "object",
    additionalProperties: false,
    properties: {
      $schema: { type: "string" },
      target: { description: "The cluster's release, such as 1.31.", type: ["string", "number"] },
      transforms: {
        description: "Turns transforms on or off, or sets their options.",
        type: "object",
        properties: Object.fromEntries(transforms.map((transform) => [transform.name, settingOf(transform)])),
        additionalProperties: { description: "A plugin's transform.", type: ["boolean", "object"] },
      },
      packs: { description: "The packs to turn on.", type: "array", items: { enum: packs.map(({ name }) => name) } },
      plugins: { description: "Files or packages. They run only with --trust-config or --config.", ...strings },
      ignore: { description: "Paths to leave alone, written as in .gitignore.", ...strings },
    },
  };
}

function settingOf({ description, options = {} }: Transform) {
  const properties = Object.entries(options).map(([name, option]) => {
    return [name, { description: option.description, enum: option.choices, default: option.default }];
  });
  return {
    description,
    type: ["boolean", "object"],
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}
