// Makes a schema structural, as v1 demands, so that it still accepts and stores all that it did.

import type { Field, Path, Value } from "../../../src/plugin/index.ts";
import {
  INT_OR_STRING,
  isRefusedPattern,
  isSet,
  PRESERVE,
  REFUSED,
  SUPPORTED,
  TYPES,
  typeMeantBy,
} from "../../shared/crd-keywords.ts";
import { isValueMap, listOf, type ValueMap } from "../../shared/values.ts";
import type { ApiMigration } from "../api-migration.ts";
import { isHidden } from "../fields.ts";
import { declareWhatBranchesName, migrateJunctors } from "./junctors.ts";
import { SchemaEditor } from "./schema-editor.ts";

const KEEP = `keep unknown fields with ${PRESERVE}`;

export function makeStructural(migration: ApiMigration, root: Field, preserve: boolean): void {
  const editor = new SchemaEditor(migration, root, preserve);
  visit(editor, root.value, []);
  if (isValueMap(root.value)) declareWhatBranchesName(editor, root.value);
}

function visit(editor: SchemaEditor, node: Value | undefined, path: Path): void {
  if (node === null) {
    editor.set(path, { [PRESERVE]: true }, undefined, KEEP);
    return;
  }
  if (!isValueMap(node) || (editor.migration.context.syntax !== "plain" && isHidden(editor.at(path)))) {
    editor.migration.members(editor.at(path));
    return;
  }
  const isRoot = path.length === 0;
  dropRefusedKeywords(editor, node, path);
  const type = settleType(editor, node, path);
  const isIntOrString = migrateJunctors(editor, node, path, type) || node[INT_OR_STRING] === true;
  const isMapOfValues = migrateAdditionalProperties(editor, node, path);

  // The marker is not inherited, and it lets a node stay untyped: a type would refuse values that were valid.
  const needsMarker =
    !isIntOrString && (type === undefined || (editor.preserve && type === "object" && !isMapOfValues));
  if (needsMarker && node[PRESERVE] !== true) {
    const step = editor.migration.repairing && !type ? `mark each field that has no type with ${PRESERVE}` : KEEP;
    editor.set([...path, PRESERVE], true, markerPlacement(node, isRoot), step);
  } else if (!needsMarker && (node[PRESERVE] === false || (isIntOrString && node[PRESERVE] === true))) {
    editor.remove([...path, PRESERVE]);
  }

  migrateItems(editor, node, path, type);
  const { properties } = node;
  if (properties && editor.migration.context.syntax !== "plain") {
    editor.migration.members(editor.at([...path, "properties"]));
  }
  for (const [name, property] of Object.entries(isValueMap(properties) ? properties : {})) {
    const place = [...path, "properties", name];
    if (property === null && editor.isFragment(place)) continue;
    if (isRoot && name === "metadata") migrateMetadata(editor, property, place);
    else if (isRoot && (name === "kind" || name === "apiVersion")) requireType(editor, property, place, "string");
    else visit(editor, property, place);
  }
}

function markerPlacement(node: ValueMap, isRoot: boolean) {
  if (isRoot || node.type !== undefined) return { after: "type" };
  return node.properties === undefined ? {} : { before: "properties" };
}

function dropRefusedKeywords(editor: SchemaEditor, node: ValueMap, path: Path): void {
  const { migration } = editor;
  for (const key of Object.keys(node)) {
    if (REFUSED.has(key)) {
      if (!isSet(node[key])) continue;
      if (key === "$schema" || key === "id") editor.remove([...path, key]);
      else editor.dropRule([...path, key], key);
    } else if (!SUPPORTED.has(key) && !migration.repairing) {
      editor.remove([...path, key]);
      migration.warn(
        editor.at([...path, key]),
        `${key} is not a schema keyword. The old server ignored it, but kubectl now refuses it, so the fix removes it.`,
      );
    }
  }
  if (isRefusedPattern(node.pattern)) editor.dropRule([...path, "pattern"], "a pattern that Go cannot compile");
  if (path.length === 0 && node.nullable === true) editor.remove(["nullable"]);
}

/** The type that the node ends up with. */
function settleType(editor: SchemaEditor, node: ValueMap, path: Path): Value | undefined {
  if (TYPES.has(node.type) && (path.length > 0 || node.type === "object")) return node.type;
  const place = [...path, "type"];
  if (editor.at(place).state === "unknown") return node.type;
  if (path.length === 0) {
    if (editor.migration.repairing && !node.type && node[PRESERVE] === true) return undefined;
    editor.set(place, "object", node.properties === undefined ? {} : { before: "properties" });
    return "object";
  }
  const meant = editor.migration.repairing ? typeMeantBy(node.type) : undefined;
  if (meant) {
    editor.set(place, meant, undefined, `write the type ${node.type} as ${meant}`);
    return meant;
  }
  if (node.type) editor.dropRule(place, "a type that OpenAPI does not have");
  return undefined;
}

/** Returns whether a schema for the values of the map remains. */
function migrateAdditionalProperties(editor: SchemaEditor, node: ValueMap, path: Path): boolean {
  const { additionalProperties: values } = node;
  if (values === undefined || values === null) return false;
  const place = [...path, "additionalProperties"];
  if (values === true) {
    // Beside `true` the server empties every nested map, marker or not. Without it the marker keeps them.
    if (editor.preserve || path.length === 0) editor.remove(place);
  } else if (path.length === 0 || isSet(node.properties)) {
    editor.dropRule(place, `additionalProperties ${path.length === 0 ? "at the root" : "beside properties"}`);
  } else if (values !== false) {
    visit(editor, values, place);
    return true;
  }
  return false;
}

function migrateItems(editor: SchemaEditor, node: ValueMap, path: Path, type: Value | undefined): void {
  const { items } = node;
  const place = [...path, "items"];
  if (Array.isArray(items) || (type === "array" && !items)) {
    editor.set(place, { [PRESERVE]: true }, undefined, "give each array a schema for its items");
    if (isSet(items)) {
      editor.migration.warn(
        editor.at(place),
        "A v1 schema cannot describe each position of a list. The fix removes that rule, so the server no longer checks these items.",
      );
    }
  } else if (items) {
    visit(editor, items, place);
    const isKeyed = node["x-kubernetes-list-type"] !== undefined && !editor.migration.repairing;
    // A patch may be what makes the key required.
    const built = isKeyed ? (editor.migration.built(editor.at(place)).value ?? items) : undefined;
    if (isValueMap(built)) dropUnusableListType(editor, node, built, path);
  }
}

/** Requiring a key would refuse objects that were valid, and a default would change them. */
function dropUnusableListType(editor: SchemaEditor, node: ValueMap, items: ValueMap, path: Path): void {
  const [listType, mapKeys] = ["x-kubernetes-list-type", "x-kubernetes-list-map-keys"];
  if (node[listType] !== "map" && node[listType] !== "set") return;
  const mayBeMissing = (key: Value) => {
    const property = isValueMap(items.properties) ? items.properties[String(key)] : undefined;
    if (!isValueMap(property) || property.nullable === true) return true;
    return property.default === undefined && !listOf(items.required).includes(key);
  };
  if (items.nullable !== true && !listOf(node[mapKeys]).some(mayBeMissing)) return;
  editor.dropRule([...path, listType], "a list type whose key an item may lack");
  if (node[mapKeys] !== undefined) editor.remove([...path, mapKeys]);
}

function requireType(editor: SchemaEditor, node: Value, path: Path, type: string): void {
  if (node === null) editor.set(path, { type });
  else if (isValueMap(node) && node.type !== type) editor.set([...path, "type"], type);
}

/** The server has its own schema for `metadata`, to which a definition may add rules for the name only. */
function migrateMetadata(editor: SchemaEditor, node: Value, path: Path): void {
  requireType(editor, node, path, "object");
  if (!isValueMap(node)) return;
  const properties = isValueMap(node.properties) ? node.properties : {};
  const isName = (key: string) => key === "name" || key === "generateName";
  const keys = Object.keys(properties);
  for (const key of keys.filter(isName))
    requireType(editor, properties[key] ?? null, [...path, "properties", key], "string");

  const others = keys.filter((key) => !isName(key));
  const rule = "rules for metadata other than name and generateName";
  if (others.length > 0 && others.length === keys.length) {
    editor.dropRule([...path, "properties"], rule);
  } else {
    for (const key of others) editor.dropRule([...path, "properties", key], rule);
  }
  for (const [key, value] of Object.entries(node)) {
    if (key === "type" || key === "properties" || key === "default" || !isSet(value)) continue;
    if (key === "example" || key === "externalDocs") continue;
    if (key === "description" || key === "title" || key === PRESERVE) editor.remove([...path, key]);
    else editor.dropRule([...path, key], `${key} on metadata`);
  }
}
