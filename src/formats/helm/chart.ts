import type { Template } from "../../engine/template.ts";
import type { Cluster } from "../../plugin/index.ts";
import { withDeadVersionsMoved } from "./dead-versions.ts";
import { Evaluator, type Library } from "./evaluate.ts";
import { type Piece, parseTemplate } from "./parse.ts";

export interface Helpers extends Library {
  /** The text inside a `define`. */
  textOf(name: string): string | undefined;
}

const INCLUDE = /\{\{[^{}]*?\b(?:include|template)\s+"([^"]*)"[^{}]*\}\}/g;

export function chartFor(file: string, text: string, helpers: Helpers): Template {
  let pieces: Piece[] | undefined;
  const expand = (outer: string, seen: Set<string>): string =>
    outer.replace(INCLUDE, (action, name: string) => {
      const body = seen.has(name) ? undefined : helpers.textOf(name);
      return body === undefined ? action : expand(body, seen.add(name));
    });
  return {
    decide(condition) {
      pieces ??= parseTemplate(text);
      return new Evaluator(helpers, { file, pieces }).holds(condition);
    },
    expand: (outer) => expand(outer, new Set()),
    afterMove: withDeadVersionsMoved,
  };
}

/** For a template that comes without its chart. */
export function withoutHelpers(cluster: Cluster): Helpers {
  return { cluster, helper: () => undefined, value: () => undefined, textOf: () => undefined };
}
