// Reads a chart's named templates and default values.
import type { Cluster, Value } from "../../plugin/index.ts";
import { ReadError } from "../../yaml/errors.ts";
import { readValues } from "../../yaml/index.ts";
import { get } from "../../yaml/values.ts";
import type { Helpers } from "./chart.ts";
import { type Block, definedName, parseTemplate } from "./parse.ts";

/** `templates` holds the texts of a chart and of its subcharts, which share their named templates. */
export function readHelpers(templates: ReadonlyMap<string, string>, cluster: Cluster): Omit<Helpers, "value"> {
  const helpers = new Map<string, NonNullable<ReturnType<Helpers["helper"]>> & { text: string }>();
  // Of two with one name, Helm takes that of the outermost chart.
  for (const [file, text] of [...templates].sort(([a], [b]) => b.split("/").length - a.split("/").length)) {
    for (const piece of text.includes("define") ? parseTemplate(text) : []) {
      const name = definedName(piece);
      const pieces = (piece as Block).branches?.[0]?.pieces ?? [];
      if (name !== undefined)
        helpers.set(name, { file, pieces, text: text.slice(pieces[0]?.start, pieces.at(-1)?.end ?? 0) });
    }
  }
  return { cluster, helper: (name) => helpers.get(name), textOf: (name) => helpers.get(name)?.text };
}

export function readDefaults(file: string, text: string): Helpers["value"] {
  let values: Value | undefined;
  try {
    values = readValues(text).find((document) => document !== null);
  } catch (error) {
    if (error instanceof ReadError) return () => undefined;
    throw error;
  }
  const holders = new Map<string, ReturnType<Helpers["value"]>>();
  return (path) => {
    const value = get(values, ...path) ?? "";
    if (!holders.has(path.join(".")))
      holders.set(path.join("."), typeof value === "object" ? undefined : { file, path, value });
    return holders.get(path.join("."));
  };
}
