import { stripVTControlCharacters } from "node:util";
import { type ChosenCheck, checkOf, checksOf } from "../engine/checks.ts";
import { syntax } from "../engine/syntax.ts";
import examples from "../explain/generated/examples.json" with { type: "json" };
import { findCures } from "../explain/match.ts";
import { type Example, renderCheck, renderPage } from "../explain/page.ts";
import { wrap, wrapWords } from "../explain/wrap.ts";
import type { Transform } from "../plugin/index.ts";
import { UsageError } from "../run/errors.ts";
import { allTransforms, chooseSettings } from "../run/settings.ts";
import { suggest } from "../text/suggest.ts";

/** Prints the list, the transform or check that `query` names, or the check for the error that it quotes. */
export function runExplain(query: string, transforms: readonly Transform[]): number {
  const width = Math.min(process.stdout.columns || 100, 100);
  const asked = stripVTControlCharacters(query).trim();
  process.stdout.write(asked ? wrap(explain(asked, transforms), width) : list(transforms, width));
  return 0;
}

function explain(query: string, chosen: readonly Transform[]): string {
  const transforms = [syntax, ...chosen];
  const all = transforms.flatMap((transform) => [checkOf(transform, undefined), ...checksOf(transform)]);
  const named = all.find(({ id }) => id === query);
  const [found, ...others] = named ? [named] : findCures(query, transforms);
  if (!found) throw new UsageError(notFound(query, all));
  const text = found.declared ? renderCheck(found) : pageOf(found.transform);
  return others.length === 0 ? text : `${text}\nSee also: ${others.map(({ id }) => id).join(", ")}\n`;
}

function pageOf(transform: Transform): string {
  const example = new Map<string, Example>(Object.entries(examples)).get(transform.name);
  return renderPage(transform, { pack: isPack(transform), example });
}

function isPack(transform: Transform): boolean {
  return allTransforms().includes(transform) && !chooseSettings({}).transforms.includes(transform);
}

function notFound(query: string, all: readonly ChosenCheck[]): string {
  if (/\s/.test(query))
    return "no check lists that error: run manifix on the manifest to see what it finds, or manifix explain for the list";
  const isCheck = query.includes("/");
  const ids = all.filter(({ declared }) => !!declared === isCheck).map(({ id }) => id);
  return `unknown ${isCheck ? "check" : "transform"} ${JSON.stringify(query)}: ${suggest(query, ids)}`;
}

function list(transforms: readonly Transform[], width: number): string {
  const indent = Math.max(...transforms.map(({ name }) => name.length)) + 4;
  const rows = (pack: boolean) =>
    transforms
      .filter((transform) => isPack(transform) === pack)
      .map(({ name, description }) => `${`  ${name}`.padEnd(indent)}${wrapWords(description ?? "", indent, width)}\n`)
      .join("");
  return [
    `Transforms, in the order that they run:\n${rows(false)}`,
    `Packs, which are off until you name them in --with:\n${rows(true)}`,
    "For more: manifix explain <transform>, manifix explain <transform/check>, or manifix explain '<an error from the cluster>'\n",
  ].join("\n");
}
