import { syntax } from "../src/engine/syntax.ts";
import type { Transform } from "../src/plugin/index.ts";
import { SEVERITIES } from "../src/run/config.ts";

/** The JSON Schema of `.manifix.yaml`, for editors. */
export function configSchema(transforms: readonly Transform[], packs: readonly Transform[]) {
  const strings = { type: "array", items: { type: "string" } };
  const checks = [syntax, ...transforms].flatMap(({ name, checks = {} }) =>
    Object.entries(checks).map(([key, { description }]) => [`${name}/${key}`, { description, type: "boolean" }]),
  );
  const rules = {
    target: { description: "The cluster's release, such as 1.31.", type: ["string", "number"] },
    strict: { description: "Makes unknown keys errors, as kubectl does.", type: "boolean" },
    transforms: {
      description: "Turns transforms and checks on or off, or sets a transform's options.",
      type: "object",
      properties: Object.fromEntries([...transforms.map((each) => [each.name, settingOf(each)]), ...checks]),
      additionalProperties: { description: "A plugin's transform or check.", type: ["boolean", "object"] },
    },
    severity: {
      description: "Gives the findings of a transform or a check another severity.",
      type: "object",
      additionalProperties: { enum: SEVERITIES },
    },
    packs: { description: "The packs to turn on.", type: "array", items: { enum: packs.map(({ name }) => name) } },
  };
  const override = {
    type: "object",
    additionalProperties: false,
    required: ["paths"],
    properties: {
      paths: { description: "The paths that it is for, written as in .gitignore.", ...strings },
      ...Object.fromEntries(Object.keys(rules).map((key) => [key, { $ref: `#/properties/${key}` }])),
    },
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "manifix config",
    type: "object",
    additionalProperties: false,
    properties: {
      $schema: { type: "string" },
      ...rules,
      overrides: { description: "Other settings for some paths. A later one wins.", type: "array", items: override },
      crds: { description: "Files or folders of CRDs to check custom resources against.", ...strings },
      baseline: { description: "A file of known findings, which are neither reported nor fixed.", type: "string" },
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
