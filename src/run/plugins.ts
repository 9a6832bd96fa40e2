import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import * as library from "../index.ts";
import type { Transform } from "../plugin/index.ts";
import { causeOf, UsageError } from "./errors.ts";

const NAME = /^[a-z][a-z\d]*(?:-[a-z\d]+)*$/;

export interface PluginRequest {
  /** A path or a package's name. */
  readonly name: string;
  /** The absolute folder to look from. */
  readonly from: string;
}

/** `files` takes the path of each plugin's module. */
export async function loadPlugins(requests: readonly PluginRequest[], files: string[]): Promise<Transform[]> {
  // So that a plugin of a few lines needs no import.
  Object.assign(globalThis, { defineTransform: library.defineTransform });
  const transforms = new Set<Transform>();
  for (const request of requests) {
    const exported = await importDefault(request, files);
    const list: unknown[] = Array.isArray(exported) ? exported : [exported];
    if (list.length === 0) throw new UsageError(`the plugin ${request.name} exports an empty list`);
    for (const each of list) {
      const fault = shapeFault(each);
      if (fault) throw new UsageError(`the plugin ${request.name} does not export a transform: ${fault}`);
      transforms.add(each as Transform);
    }
  }
  return [...transforms];
}

async function importDefault({ name, from }: PluginRequest, files: string[]): Promise<unknown> {
  // A loose plugin has no node_modules in which to find this package.
  const jiti = createJiti(join(from, "index.js"), { virtualModules: { manifix: library }, fsCache: false });
  const local = resolve(from, name);
  const path =
    (name.startsWith(".") || !existsSync(local) ? undefined : jiti.esmResolve(local, { try: true })) ??
    jiti.esmResolve(name, { try: true }) ??
    // A package installed globally is found from this package, which is beside it.
    (name.startsWith(".") ? undefined : jiti.esmResolve(name, { try: true, parentURL: import.meta.url }));
  if (!path) {
    throw new UsageError(`cannot find the plugin ${name} from ${from}: give a file's path, or install the package`);
  }
  files.push(fileURLToPath(path));
  try {
    return await jiti.import(path, { default: true });
  } catch (error) {
    throw new UsageError(`cannot load the plugin ${name}: ${causeOf(error).replace(/\s*\n\s*/g, " ")}`);
  }
}

function shapeFault(value: unknown): string | undefined {
  if (!isObject(value) || !("name" in value || "resource" in value)) {
    return "its default export must be { name, description, resource(resource, context) }, or a list of those";
  }
  const { name, description, resource, options = {}, checks = {} } = value;
  if (typeof name !== "string" || !NAME.test(name)) {
    return 'name must be lower-case words joined by hyphens, such as "frozen-registry"';
  }
  if (name === "syntax") return "the name syntax is taken by findings about text that cannot be read";
  if (typeof description !== "string") return `${name} needs a description of one sentence`;
  if (typeof resource !== "function") return `${name} needs a function resource(resource, context)`;
  const isOption = (option: unknown) =>
    isObject(option) && Array.isArray(option.choices ?? []) && typeof (option.default ?? "") === "string";
  if (!isObject(options) || !Object.values(options).every(isOption)) {
    return `each option of ${name} must be { description, choices?: string[], default?: string }`;
  }
  const isCheck = ([key, check]: [string, unknown]) =>
    NAME.test(key) && isObject(check) && typeof check.description === "string";
  if (!isObject(checks) || !Object.entries(checks).every(isCheck)) {
    return `each check of ${name} needs a description, and a name of lower-case words joined by hyphens`;
  }
  return undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
