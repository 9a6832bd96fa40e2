import { stripVTControlCharacters } from "node:util";
import { packs } from "../../transforms/packs.ts";
import examples from "../explain/generated/examples.json" with { type: "json" };
import { findCures } from "../explain/match.ts";
import { type Example, renderPage } from "../explain/page.ts";
import { wrap, wrapWords } from "../explain/wrap.ts";
import type { Transform } from "../plugin/index.ts";
import { UsageError } from "../run/errors.ts";
import { suggest } from "../text/suggest.ts";

/** Prints the list, the page of the transform that `query` names, or the page for the error that it quotes. */
export function runExplain(query: string | undefined, transforms: readonly Transform[]): number {
  const width = Math.min(process.stdout.columns || 100, 100);
  const asked = stripVTControlCharacters(query ?? "").trim();
  process.stdout.write(asked ? wrap(explain(asked, transforms), width) : list(transforms, width));
  return 0;
}

function explain(query: string, transforms: readonly Transform[]): string {
  const named = transforms.find(({ name }) => name === query);
  const [transform, ...others] = named ? [named] : findCures(query, transforms);
  if (!transform) throw new UsageError(notFound(query, transforms));
  const example = new Map<string, Example>(Object.entries(examples)).get(transform.name);
  const page = renderPage(transform, { pack: packs.includes(transform), example });
  if (others.length === 0) return page;
  return `${page}\nThat error may also be one for: ${others.map(({ name }) => name).join(", ")}\n`;
}

function notFound(query: string, transforms: readonly Transform[]): string {
  const names = transforms.map(({ name }) => name);
  if (!/\s/.test(query)) return `unknown transform ${JSON.stringify(query)}: ${suggest(query, names)}`;
  return "no page lists that error: run manifix on the manifest to see what it finds, or manifix explain for the list";
}

function list(transforms: readonly Transform[], width: number): string {
  const indent = Math.max(...transforms.map(({ name }) => name.length)) + 4;
  const rows = (pack: boolean) =>
    transforms
      .filter((transform) => packs.includes(transform) === pack)
      .map(({ name, description }) => `${`  ${name}`.padEnd(indent)}${wrapWords(description ?? "", indent, width)}\n`)
      .join("");
  return [
    `Transforms, in the order that they run:\n${rows(false)}`,
    `Packs, which are off until you name them in --with:\n${rows(true)}`,
    "For a page: manifix explain <name>, or manifix explain '<an error from the cluster>'\n",
  ].join("\n");
}
