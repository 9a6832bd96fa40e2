// allOf, anyOf, oneOf and not. In v1 their branches may check values, but not say what shape the data has.

import type { Path, Value } from "../../../src/plugin/index.ts";
import {
  INT_OR_STRING,
  isRefusedPattern,
  isSet,
  JUNCTORS,
  PRESERVE,
  REFUSED,
  SUPPORTED,
} from "../../shared/crd-keywords.ts";
import { isValueMap, listOf, type ValueMap } from "../../shared/values.ts";
import type { SchemaEditor } from "./schema-editor.ts";

const NOT_A_RULE = new Set(["description", "title", "default"]);
const INTEGER_OR_STRING = [{ type: "integer" }, { type: "string" }];

/** Returns whether the node is a choice between an integer and a string, which has a marker of its own. */
export function migrateJunctors(editor: SchemaEditor, node: ValueMap, path: Path, type: Value | undefined): boolean {
  let isIntOrString = false;
  for (const junctor of JUNCTORS) {
    if (!node[junctor]) continue;
    const place = [...path, junctor];
    const types = junctor === "anyOf" || junctor === "oneOf" ? bareTypes(node[junctor]) : undefined;
    const isAllowedForm = junctor === "anyOf" && types === "integer,string";
    if (isAllowedForm && (type !== undefined || node[PRESERVE] === true)) continue;

    if (type === undefined && (types === "integer,string" || types === "string,integer")) {
      isIntOrString = true;
      if (node[INT_OR_STRING] !== true) editor.set([...path, INT_OR_STRING], true, { after: junctor });
      if (!isAllowedForm) editor.remove(place);
    } else if (junctor === "anyOf" && types === "string,integer") {
      editor.set(place, INTEGER_OR_STRING);
    } else {
      migrateBranches(editor, node, junctor, path);
    }
  }
  return isIntOrString;
}

/** "integer,string" for branches that say nothing but their types. */
function bareTypes(branches: Value | undefined): string {
  const typeOf = (branch: Value) =>
    isValueMap(branch) && Object.keys(branch).every((key) => key === "type" || !isSet(branch[key])) ? branch.type : "";
  return listOf(branches).map(typeOf).join();
}

function migrateBranches(editor: SchemaEditor, node: ValueMap, junctor: string, path: Path): void {
  const branches = branchesOf(node, junctor).map(([branch, steps]) => {
    const needless: Path[] = [];
    const place = [...path, ...steps];
    const isAllowedForm = steps.join() === "allOf,0" && bareTypes(branch.anyOf) === "integer,string";
    return { place, needless, stays: isAllowedForm || canState(branch, node, place, needless) };
  });
  const lost = branches.filter(({ stays }) => !stays);
  const rule = `${junctor} with branches that set types or structure`;
  // Only an allOf accepts more when it loses a branch.
  if (lost.length > 0 && (junctor !== "allOf" || lost.length === branches.length)) {
    editor.dropRule([...path, junctor], rule);
    return;
  }
  for (const { place, needless, stays } of branches) {
    if (stays) for (const keyword of needless) editor.remove(keyword);
    else editor.dropRule(place, "a branch of allOf that sets types or structure");
  }
}

/**
 * Whether v1 takes this branch once it loses the keywords that decide nothing, which are added to `needless`.
 * `outer` is the schema for the same value outside the branches.
 */
function canState(branch: ValueMap, outer: Value | undefined, path: Path, needless: Path[]): boolean {
  const declared = isValueMap(outer) ? outer : {};
  for (const [key, value] of Object.entries(branch)) {
    if (key === "additionalProperties" ? value === null : key === "default" ? value === null : !isSet(value)) continue;
    const repeatsType = key === "type" && value === declared.type && declared.nullable !== true;
    if (NOT_A_RULE.has(key) || repeatsType || (!SUPPORTED.has(key) && !REFUSED.has(key))) needless.push([...path, key]);
    else if (/^(type|nullable|additionalProperties|x-kubernetes-.*)$/.test(key) || REFUSED.has(key)) return false;
  }
  if (isRefusedPattern(branch.pattern) || Array.isArray(branch.items)) return false;
  if (isValueMap(branch.properties) && branch.properties.metadata !== undefined) return false;
  return (
    partsOf(branch).every(([part, steps]) => canState(part, valueAt(declared, steps), [...path, ...steps], needless)) &&
    allBranchesOf(branch).every(([inner, steps]) => canState(inner, outer, [...path, ...steps], needless))
  );
}

/** What the branches of the root name must be declared outside them too. Servers check this at the root only. */
export function declareWhatBranchesName(editor: SchemaEditor, root: ValueMap): void {
  const declared = new Set<string>();
  const declare = (branch: ValueMap, outer: Value | undefined, path: Path) => {
    for (const [inner] of allBranchesOf(branch)) declare(inner, outer, path);
    for (const [part, steps] of partsOf(branch)) {
      const place = [...path, ...steps];
      const own = valueAt(outer, steps);
      if (own === undefined && !declared.has(JSON.stringify(place))) {
        declared.add(JSON.stringify(place));
        const isString = path.length === 0 && (steps[1] === "kind" || steps[1] === "apiVersion");
        editor.set(place, isString ? { type: "string" } : { [PRESERVE]: true });
      }
      declare(part, own, place);
    }
  };
  for (const junctor of JUNCTORS) {
    const branches = branchesOf(root, junctor).map(([branch]) => branch);
    const staying = branches.filter((branch) => canState(branch, root, [], []));
    if (junctor === "allOf" || staying.length === branches.length)
      for (const branch of staying) declare(branch, root, []);
  }
}

type Located = [schema: ValueMap, steps: Path];

function branchesOf(node: ValueMap, junctor: string): Located[] {
  const value = node[junctor];
  if (isValueMap(value)) return [[value, [junctor]]];
  return listOf(value).flatMap((branch, i): Located[] => (isValueMap(branch) ? [[branch, [junctor, i]]] : []));
}

function allBranchesOf(node: ValueMap): Located[] {
  return JUNCTORS.flatMap((junctor) => branchesOf(node, junctor));
}

/** The schemas of a node's properties and items. */
function partsOf(node: ValueMap): Located[] {
  const properties = Object.entries(isValueMap(node.properties) ? node.properties : {});
  const parts = properties.map(([name, part]): Located => [isValueMap(part) ? part : {}, ["properties", name]]);
  return isValueMap(node.items) ? [...parts, [node.items, ["items"]]] : parts;
}

function valueAt(value: Value | undefined, steps: Path): Value | undefined {
  return steps.reduce<Value | undefined>(
    (map, key) => (isValueMap(map) && Object.hasOwn(map, key) ? map[key] : undefined),
    value,
  );
}
