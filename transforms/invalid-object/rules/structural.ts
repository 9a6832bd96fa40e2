// apiextensions-apiserver/pkg/apiserver/schema: what a CRD's schema may say.

import type { Value } from "../../../src/plugin/index.ts";
import { INT_OR_STRING, isRefusedPattern, PRESERVE } from "../../shared/crd-keywords.ts";
import { isValueMap, mapOf } from "../../shared/values.ts";
import { expression } from "../expressions.ts";
import type { Node, Rule } from "../node.ts";
import { isRequired } from "../table.ts";
import { choice, each, forbidden, inner, needs, onlyWith, unique, when } from "../vocabulary.ts";

const EMBEDDED = "x-kubernetes-embedded-resource";
const LIST_TYPE = "x-kubernetes-list-type";
const MAP_TYPE = "x-kubernetes-map-type";
const MAP_KEYS = "x-kubernetes-list-map-keys";
const FINE_IN_METADATA = ["type", "properties", "default", "example", "externalDocs"];
const JUNCTORS = ["allOf", "anyOf", "oneOf"];
const NOT_WITH_STATUS = [...JUNCTORS, "not", "default", "enum", "minProperties", "maxProperties", MAP_TYPE];
const NOT_IN_JUNCTORS = [
  "type",
  "default",
  "title",
  "description",
  "nullable",
  PRESERVE,
  INT_OR_STRING,
  EMBEDDED,
  LIST_TYPE,
  MAP_TYPE,
  MAP_KEYS,
];

const refuse = (node: Node, message: string) => node.refuse("definition", message);
const unsupported: Rule = (node) =>
  (node.isSet || node.key === "$ref") && refuse(node, `A CRD's schema may not use ${node.key}. Remove it.`);

function withoutProperties(node: Node): void {
  if (node.value !== true && node.beside("properties").size > 0)
    refuse(node, "A schema may not have both properties and additionalProperties. Remove one.");
}

function pattern(node: Node): void {
  if (isRefusedPattern(node.text))
    refuse(
      node,
      "The server's regular expressions have no lookahead, lookbehind or backreference. Rewrite the pattern without them.",
    );
}

function mapKey(key: Node): void {
  const items = key.outer.beside("items");
  const property = items.at("properties", key.text);
  const isAlwaysThere =
    property.at("default").exists ||
    items
      .at("required")
      .children()
      .some(({ text }) => text === key.text);
  if (!property.exists || /^(?:array|object)$/.test(property.at("type").text))
    refuse(
      key,
      `${key.shown} is not a scalar property of the items, so it cannot be a key of the list. Correct the name.`,
    );
  else if (!isAlwaysThere)
    refuse(
      key,
      `${key.shown} is a key of the list, so the items must require it or give it a default. Add one of the two.`,
    );
}

function atomicItems(type: Node): void {
  if (
    type.text === "set" &&
    type.beside("items", "type").text === "object" &&
    type.beside("items", MAP_TYPE).text !== "atomic"
  )
    refuse(type, `The objects in a set must have ${MAP_TYPE}: atomic. Add that to items.`);
}

const TYPE_TESTS: Readonly<Record<string, (value: Value) => boolean>> = {
  string: (value) => typeof value === "string",
  boolean: (value) => typeof value === "boolean",
  number: (value) => typeof value === "number",
  integer: Number.isInteger,
  array: Array.isArray,
  object: isValueMap,
};

function fitsItsSchema(node: Node): void {
  const value = node.value as Value;
  const type = node.beside("type").text;
  const choices = node.beside("enum").children();
  const isListed = choices.length === 0 || typeof value === "object" || choices.some((each) => each.value === value);
  const isInRange =
    typeof value !== "number" ||
    (value >= (node.beside("minimum").number ?? value) && value <= (node.beside("maximum").number ?? value));
  const say = (problem: string) => refuse(node, `This default ${problem}. Correct it, or its schema.`);
  if (Object.hasOwn(TYPE_TESTS, type) && !TYPE_TESTS[type]?.(value)) say(`is not of the type ${type}`);
  else if (!isListed) say("is not one of the values under enum");
  else if (!isInRange) say("is outside minimum and maximum");
}

const ruleExpression = expression(() => ["self", "oldSelf"]);
const typeName = choice(...Object.keys(TYPE_TESTS));

const BY_KEYWORD = new Map<string, readonly Rule[]>([
  ...["$ref", "$schema", "id", "definitions", "dependencies", "patternProperties", "additionalItems"].map(
    (key) => [key, [unsupported]] as [string, Rule[]],
  ),
  [
    "uniqueItems",
    [(node) => node.value === true && refuse(node, `A CRD's schema may not use uniqueItems. Use ${LIST_TYPE}: set.`)],
  ],
  ["additionalProperties", [withoutProperties]],
  ["pattern", [pattern]],
  ["default", [fitsItsSchema]],
  [PRESERVE, [(node) => node.value === false && refuse(node, `${PRESERVE} must be true, or be left out. Remove it.`)]],
  [
    EMBEDDED,
    [
      when(
        ({ value }) => value,
        onlyWith("type", "object"),
        when((node) => !node.beside(PRESERVE).value, needs("properties")),
      ),
    ],
  ],
  [INT_OR_STRING, [when((node) => node.value && node.beside(PRESERVE).value, forbidden(`together with ${PRESERVE}`))]],
  [MAP_TYPE, [choice("atomic", "granular"), onlyWith("type", "object")]],
  [LIST_TYPE, [choice("atomic", "set", "map"), onlyWith("type", "array"), needs(MAP_KEYS, "map"), atomicItems]],
  [MAP_KEYS, [onlyWith(LIST_TYPE, "map"), unique(), each(mapKey)]],
  [
    "x-kubernetes-validations",
    [
      each(
        (validation) => isRequired(validation.at("rule")),
        inner("rule", ruleExpression),
        inner("messageExpression", ruleExpression),
      ),
    ],
  ],
]);

export function structuralSchema(root: Node): void {
  const { type, additionalProperties, nullable } = mapOf(root.value);
  if (type && type !== "object") root.child("type").judge(choice("object"));
  if (additionalProperties !== undefined)
    root.child("additionalProperties").judge(forbidden("at the root of a schema"));
  if (nullable) root.child("nullable").judge(forbidden("at the root of a schema"));
  root.child("properties").judge(objectFields);
  if (root.outer.beside("subresources", "status").exists)
    for (const key of NOT_WITH_STATUS)
      root.child(key).judge(forbidden("at the root of a schema that has the status subresource"));
  root.judge(visit);
}

function objectFields(properties: Node): void {
  for (const [key, type] of [
    ["apiVersion", "string"],
    ["kind", "string"],
    ["metadata", "object"],
  ] as const)
    if (properties.child(key).child("type").isSet) properties.child(key).child("type").judge(choice(type));
  const metadata = properties.child("metadata");
  const extra = ({ key }: Node) => key !== "name" && key !== "generateName";
  const say = (node: Node) =>
    refuse(node, "A CRD's schema may restrict only name and generateName in metadata. Remove the rest.");
  metadata.child("properties").each((node) => extra(node) && say(node));
  metadata.each((node) => node.value && node.isSet && !FINE_IN_METADATA.includes(String(node.key)) && say(node));
}

function visit(schema: Node): void {
  const keywords = mapOf(schema.value);
  const { type, items } = keywords;
  if (!type) schema.judge(hasType);
  else if (typeof type !== "string" || !Object.hasOwn(TYPE_TESTS, type)) schema.child("type").judge(typeName);
  else if (type === "array" && !items) schema.child("type").judge(needs("items", "array"));
  for (const key in keywords) {
    if (keywords[key] === null) continue;
    for (const rule of BY_KEYWORD.get(key) ?? []) schema.child(key).judge(rule);
    if (key === "properties") schema.child(key).each(visit);
    else if (key === "items" && Array.isArray(items))
      schema.child(key).judge((node) => refuse(node, "items must be one schema, not a list. Write it as a map."));
    else if ((key === "items" || key === "additionalProperties") && typeof keywords[key] === "object")
      schema.child(key).judge(visit);
    else if (key === "not") schema.child(key).judge(junctor);
    else if (JUNCTORS.includes(key) && !isIntOrString(keywords[key])) schema.child(key).each(junctor);
  }
}

function hasType(schema: Node): void {
  if (!schema.at("type").isSet && schema.at(PRESERVE).value !== true && schema.at(INT_OR_STRING).value !== true)
    refuse(schema, `The schema of ${schema.label} has no type, which a CRD requires. Add one, or ${PRESERVE}: true.`);
}

function isIntOrString(branches: Value | undefined): boolean {
  return Array.isArray(branches) && branches.map((branch) => branch?.type).join() === "integer,string";
}

/** A branch of allOf, anyOf, oneOf or not may restrict values, and not describe them. */
function junctor(branch: Node): void {
  const keywords = mapOf(branch.value);
  for (const key of NOT_IN_JUNCTORS)
    if (keywords[key]) branch.child(key).judge(forbidden("inside allOf, anyOf, oneOf or not"));
  for (const key of ["properties", ...JUNCTORS])
    if (keywords[key] && !isIntOrString(keywords[key])) branch.child(key).each(junctor);
  for (const key of ["items", "not"]) if (keywords[key]) branch.child(key).judge(junctor);
}
