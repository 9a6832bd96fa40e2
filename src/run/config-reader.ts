import { isAlias, isMap, isScalar, isSeq, type Node, parseDocument } from "yaml";
import { decode } from "../text/encoding.ts";
import { positionsIn } from "../text/lines.ts";
import { suggest } from "../text/suggest.ts";
import { causeOf, refuse } from "./errors.ts";
import { readSettingsFile } from "./read.ts";

export type ConfigReader = ReturnType<typeof configReader>;

/** Reads the nodes of a config. Each mistake is thrown with its line. */
export function configReader(file: string) {
  const source = readText(file);
  // In the failsafe schema every scalar is a string, so `target: 1.30` keeps its zero.
  const document = parseDocument(source, { schema: "failsafe", prettyErrors: false });
  const refuseAt = (offset: number, message: string) => {
    const { line, column } = positionsIn(source)(offset);
    return refuse(`${file}:${line}:${column}: ${message}`);
  };
  const [fault] = document.errors;
  if (fault) refuseAt(fault.pos[0], fault.code === "MULTIPLE_DOCS" ? "a config is one document" : fault.message);

  const reject = (node: unknown, message: string) => refuseAt((node as Node | null)?.range?.[0] ?? 0, message);
  /** Runs a check, and gives what it throws the position of a node. */
  function at<T>(node: unknown, check: () => T): T {
    try {
      return check();
    } catch (error) {
      return reject(node, causeOf(error));
    }
  }
  const isEmpty = (node: unknown) => !node || (isScalar(node) && /^(?:|~|null)$/.test(String(node.value)));
  const resolved = (node: unknown) =>
    isAlias(node) ? (node.resolve(document) ?? reject(node, "put a value that starts with * in quotes")) : node;

  function text(node: unknown, what: string): string {
    return isScalar(node) ? String(node.value) : reject(node, `${what} must be a single value`);
  }
  function boolean(node: unknown, what: string, alternatives = "true or false"): boolean {
    const written = isScalar(node) ? String(node.value) : "";
    if (/^(?:true|on|yes)$/i.test(written)) return true;
    return /^(?:false|off|no)$/i.test(written) ? false : reject(node, `${what} must be ${alternatives}`);
  }
  function entries(node: unknown, what: string) {
    if (isEmpty(node)) return [];
    if (!isMap(node)) return reject(node, `${what} must be a map, with a "name: value" on each line`);
    return node.items.map(({ key, value }) => ({ name: text(key, "a key"), key, value: resolved(value) }));
  }
  /** The values of a map that may have only these keys. */
  function fields(node: unknown, what: string, keys: readonly string[]): Map<string, unknown> {
    const known = entries(node, what).map(({ name, key, value }) => {
      if (!keys.includes(name)) reject(key, `unknown key "${name}": ${suggest(name, keys)}`);
      return [name, value] as const;
    });
    return new Map(known);
  }
  function items(node: unknown, what: string): unknown[] {
    if (isEmpty(node)) return [];
    return isSeq(node) ? node.items.map(resolved) : reject(node, `${what} must be a list, such as [a, b]`);
  }
  const texts = (node: unknown, what: string) => items(node, what).map((item) => text(item, `an item of ${what}`));

  return { root: document.contents, at, reject, isMap, isEmpty, boolean, entries, fields, items, text, texts };
}

function readText(file: string): string {
  try {
    return decode(readSettingsFile(file))?.text ?? refuse("it is not UTF-8 text");
  } catch (error) {
    return refuse(`cannot read the config ${file}: ${causeOf(error)}`);
  }
}
