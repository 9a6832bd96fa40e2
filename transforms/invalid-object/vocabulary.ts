// The words that the tables of rules are written in.

import { editDistance } from "../../src/plugin/edit-distance.ts";
import { amountOf } from "../shared/amount.ts";
import { listOf, mapOf, type ValueMap } from "../shared/values.ts";
import { inWords } from "../shared/words.ts";
import { type Node, type Rule, unless } from "./node.ts";
import { portName } from "./syntax.ts";
import { isFilled } from "./table.ts";

export const each =
  (...rules: Rule[]): Rule =>
  (node) => {
    for (const rule of rules) node.each(rule);
  };

/** Runs a rule on a field further down, if that is written. */
export function inner(path: string, rule: Rule): Rule {
  const keys = path.split(".");
  const isAbsent = (outer: unknown) => {
    let value = outer;
    for (let index = 0; index < keys.length; index++)
      value = (value as Record<string, unknown> | undefined)?.[keys[index] as string];
    return value === undefined || value === "";
  };
  return unless(isAbsent, (node) => {
    if (isAbsent(node.value)) return;
    const child = node.at(...keys);
    if (child.exists) rule(child);
  });
}

export function when(test: (node: Node) => unknown, ...rules: Rule[]): Rule {
  return unless(rules.length === 1 ? rules[0]?.passes : undefined, (node) => {
    if (test(node)) for (const rule of rules) node.judge(rule);
  });
}

export const since = (release: string, rule: Rule) => when((node) => node.since(release), rule);

export function range(least: number, most = Infinity): Rule {
  const rule = (node: Node) => {
    const amount = node.schema?.type === "quantity" ? amountOf(node.value) : node.number;
    if (amount === undefined || (amount >= least && amount <= most)) return;
    const wanted = most === Infinity ? `at least ${least}` : least === most ? least : `between ${least} and ${most}`;
    node.refuse("range", `${node.label} is ${node.shown}, but must be ${wanted}.`);
  };
  return unless((value) => typeof value === "number" && value >= least && value <= most, rule);
}

export const notNegative = range(0);
export const portNumber = range(1, 65535);
export const port = unless(portNumber.passes, (node) => (typeof node.value === "string" ? portName : portNumber)(node));

export function positive(node: Node): void {
  if ((amountOf(node.value) ?? 1) <= 0) node.refuse("range", `${node.label} is ${node.shown}, but must be above 0.`);
}

/** A number, or a percentage of up to `most`. */
export function countOrPercent(most = Infinity): Rule {
  return unless(notNegative.passes, (node) => {
    if (typeof node.value !== "string") notNegative(node);
    else if (!/^\d+%$/.test(node.text))
      node.refuse("range", `${node.label} is ${node.shown}, but must be a whole number or a percentage such as 25%.`);
    else if (Number.parseInt(node.text, 10) > most)
      node.refuse("range", `${node.label} is ${node.shown}, but must be at most ${most}%.`);
  });
}

/** For the choices that the schema does not list. */
export function choice(...choices: string[]): Rule {
  return unless(
    (value) => choices.includes(value as string),
    (node) => {
      if (choices.includes(node.text)) return;
      const meant = choices.find((one) => one.toLowerCase() === node.text.trim().toLowerCase());
      const message = `${node.label} is ${node.shown}, but must be ${inWords(
        choices.map((one) => one || '""'),
        "or",
      )}.`;
      node.refuse("choice", message, meant ? { safe: (field) => [field.set(meant)] } : {});
    },
  );
}

export function atMost(most: number): Rule {
  return (node) => {
    const [size, unit] = typeof node.value === "string" ? [node.text.length, "characters"] : [node.size, "entries"];
    if (size > most)
      node.refuse("size", `${node.label} has ${size} ${unit}, but may have at most ${most}. Shorten it.`);
  };
}

/** Each key is a field of the items, with its default after `=`. With no key, the items themselves must differ. */
export function unique(...keys: string[]): Rule {
  const parts = keys.map((key) => key.split("=") as [string, string?]);
  const partsOf = (item: Node) => (keys.length === 0 ? [item] : parts.map(([key]) => item.child(key)));
  const first = parts[0]?.[0];
  const differs = (list: unknown) => {
    const items = listOf(list);
    if (items.length < 2) return true;
    const values = items.map((item) => (first === undefined ? item : mapOf(item)[first])).filter(Boolean);
    return values.every((value) => typeof value !== "object") && new Set(values.map(String)).size === values.length;
  };
  return unless(differs, (list) =>
    noRepeats(
      listOf(list.value).map((_, index) => partsOf(list.child(index))),
      parts.map(([, fallback]) => fallback),
    ),
  );
}

/** Reports each row whose values an earlier row has. A row whose first value is empty is left out. */
export function noRepeats(rows: readonly Node[][], defaults: readonly (string | undefined)[] = []): void {
  const seen = new Map<unknown, Node[]>();
  for (const row of rows) {
    const first = row[0] as Node;
    if (!first.value) continue;
    const id =
      row.length === 1 ? identityOf(first) : row.map(({ value }, index) => value || defaults[index]).join("\n");
    const earlier = seen.get(id);
    if (!earlier) seen.set(id, row);
    else first.given([...earlier, ...row], () => reportRepeat(row, earlier[0] as Node));
  }
}

const identityOf = ({ value }: Node) => (typeof value === "object" ? JSON.stringify(value) : value);

function reportRepeat([first, ...others]: readonly Node[], earlier: Node): void {
  const node = first as Node;
  if (typeof node.key === "number") {
    const what = typeof node.value === "object" ? "this entry" : node.shown;
    node.refuse("duplicate", `${node.outer.label} lists ${what} twice. Remove one.`);
    return;
  }
  const same = others.length > 0 ? ` and the same ${inWords(others.map(({ key }) => key))}` : "";
  node.refuse(
    "duplicate",
    `${earlier.outer.label} already has the ${node.key} ${node.shown}${same}. Change or remove one of them.`,
  );
}

export function atMostOne(...keys: string[]): Rule {
  const isAlone = (map: unknown) => {
    let written = 0;
    for (const key in map as ValueMap) if (keys.includes(key)) written++;
    return written < 2;
  };
  return unless(isAlone, (node) => {
    if (isAlone(node.value)) return;
    const written = keys.filter((key) => (node.value as ValueMap)[key] !== undefined);
    const [first, second] = written.map((key) => node.at(key)).filter(({ isSet }) => isSet);
    second?.refuse(
      "conflict",
      `${node.label} has both ${first?.key} and ${second.key}, but may have only one. Remove the other.`,
      { at: "key" },
    );
  });
}

export function atLeastOne(...keys: string[]): Rule {
  const hasOne: Rule["passes"] = (map, schema) =>
    keys.some((key) => schema?.fields?.[key] && isFilled(mapOf(map)[key]));
  return unless(hasOne, (node) => {
    if (keys.some((key) => node.child(key).isSet)) return;
    for (const key of keys) node.at(key).keys();
    const names = keys.filter((key) => node.schema?.fields?.[key]);
    const wanted = names.length > 6 ? `a source, such as ${inWords(names.slice(0, 3), "or")}` : inWords(names, "or");
    node.refuse("required", `${node.label} needs ${wanted}. Add ${names.length > 1 ? "one" : "it"}.`);
  });
}

export const exactlyOne = (...keys: string[]): Rule[] => [atLeastOne(...keys), atMostOne(...keys)];

/** `reason` completes "may not be set …". */
export const forbidden = (reason: string): Rule =>
  unless(
    (value) => value === undefined,
    (node) =>
      node.isSet && node.refuse("conflict", `${node.label} may not be set ${reason}. Remove it.`, { at: "key" }),
  );

/** The field is allowed only where the field `key` beside it has one of these values. "" stands for its absence. */
export const onlyWith =
  (key: string, ...values: (string | boolean)[]): Rule =>
  (node) => {
    const other = node.beside(key);
    if (!node.isSet || values.includes((other.value ?? "") as string) || isUnknownChoice(other)) return;
    const wanted = inWords(values.filter((value) => value !== "").map(String), "or");
    node.refuse("conflict", `${node.label} may be set only when ${key} is ${wanted}. Remove it, or change ${key}.`, {
      at: "key",
    });
  };

/** That has a finding of its own, and would make every rule that depends on it fail too. */
export function isUnknownChoice({ text, schema }: Node): boolean {
  return text !== "" && schema?.enum?.includes(text) === false;
}

/** Where this field has the value (or any, if none is given), the field at `path` beside it must be set. */
export const needs =
  (path: string, ...values: (string | boolean)[]): Rule =>
  (node) => {
    if (values.length > 0 ? !values.includes(node.value as string) : !node.isSet) return;
    if (node.beside(...path.split(".")).isSet) return;
    const state = values.length > 0 ? node.shown : "set";
    node.refuse("required", `${node.key} is ${state}, so ${node.outer.label} also needs ${path}. Add it.`);
  };

/** Among more names than this, looking for a near one would take long and seldom find just one. */
const MOST_COMPARED = 50;

/** The field is one of these names of a `what`. */
export function refersTo(what: string, names: readonly Node[]): Rule {
  const known = new Set(names.map(({ text }) => text));
  return (node) => {
    const { text } = node;
    if (text === "" || known.has(text)) return;
    const isNear = (name: Node) =>
      editDistance(name.text.slice(0, 64), text.slice(0, 64)) <= Math.min(2, text.length / 3);
    const near = names.length <= MOST_COMPARED ? names.filter(isNear) : [];
    const [meant] = near.length === 1 ? near : [];
    const remedy = meant ? `Did you mean ${meant.shown}?` : `Add that ${what}, or correct the name.`;
    node.refuse(
      "reference",
      `There is no ${what} named ${node.shown}. ${remedy}`,
      meant && { unsafe: (field) => [field.set(meant.text)] },
    );
  };
}

export function namesIn(list: Node): Node[] {
  return list.children().map((item) => item.at("name"));
}
