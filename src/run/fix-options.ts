// Turns the options of the library's `fix()` into settings.
import type { Settings } from "../engine/types.ts";
import type { FixOptions } from "../index.ts";
import { suggest } from "../text/suggest.ts";
import { chooseSettings } from "./settings.ts";

type Test = (value: unknown) => boolean;

const isString: Test = (value) => typeof value === "string";
const isObject: Test = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const recordOf =
  (test: Test): Test =>
  (value) =>
    isObject(value) && !(value instanceof Map) && Object.values(value as object).every(test);
const isTransform: Test = (value) => {
  const { name, resource } = (value ?? {}) as Record<string, unknown>;
  return isString(name) && typeof resource === "function";
};

const FLAG = ["true or false", (value: unknown) => typeof value === "boolean"] as const;
const NAMES = ["an array of names", listOf(isString)] as const;
const OPTIONS = new Map<string, readonly [string, Test]>([
  ["filename", ["a string", isString]],
  // A number has already lost the zero of 1.30.
  ["target", ['a string, such as "1.30"', isString]],
  ["crds", ["a string", isString]],
  ["live", ["a string", isString]],
  ["unsafe", FLAG],
  ["strict", FLAG],
  ["only", NAMES],
  ["skip", NAMES],
  ["with", NAMES],
  ["plugins", ["an array of transforms, each with a name and a resource function", listOf(isTransform)]],
  ["options", ["an object that holds an object of strings for each transform", recordOf(recordOf(isString))]],
  ["variables", ["an object of strings", recordOf((value) => value === undefined || isString(value))]],
]);

export function settingsFor(options: FixOptions): Settings {
  checkTypes(options);
  const { variables, crds, live } = options;
  const set = Object.entries(variables ?? {}).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return chooseSettings({
    ...options,
    variables: variables && new Map(set),
    crds: crds === undefined ? undefined : [{ file: "crds", text: crds }],
    live: live === undefined ? undefined : [{ file: "live", text: live }],
  });
}

/** A caller who writes JavaScript has had no type check, and `unsafe: "false"` is truthy. */
function checkTypes(options: unknown): void {
  if (!isObject(options)) throw new TypeError("the options of fix() must be an object");
  for (const [name, value] of Object.entries(options as object)) {
    const [expected, test] = OPTIONS.get(name) ?? [];
    if (!test) throw new TypeError(`fix() has no option "${name}": ${suggest(name, [...OPTIONS.keys()])}`);
    if (value !== undefined && !test(value)) throw new TypeError(`the option ${name} of fix() must be ${expected}`);
  }
}
