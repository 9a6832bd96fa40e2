// The KRM function protocol of Kustomize and kpt: a ResourceList comes in, and goes out again with `results`.
import { isMap, isNode, isSeq, parseDocument, stringify, type YAMLMap } from "yaml";
import type { Result, TracedFinding } from "../engine/types.ts";
import { UsageError } from "../run/errors.ts";
import { columnOf, countWhile, lineStart, nextLineStart, positionsIn } from "../text/lines.ts";
import { applySplices, type Splice } from "../text/splice.ts";
import { suggest } from "../text/suggest.ts";
import { OPTION_FLAGS } from "./flags.ts";

/** None of these reads a file, runs code or sees the environment: the input must not be able to ask for that. */
const CONFIGURABLE = [
  ...["target", "unsafe", "strict", "only", "skip", "with", "keep-going", "max-warnings"],
  ...OPTION_FLAGS.flatMap(({ name, substitutes }) => (substitutes ? [] : name)),
];

/** The flags that its functionConfig stands for. Undefined when the text is not a ResourceList. */
export function readResourceList(text: string): { flags: string[] } | undefined {
  // With every scalar a string, 1.30 keeps its zero.
  const list = parseDocument(text, { schema: "failsafe", uniqueKeys: false });
  const inGroup = String(list.get("apiVersion")).startsWith("config.kubernetes.io/");
  if (list.errors.length > 0 || list.get("kind") !== "ResourceList" || !inGroup) return undefined;

  const config = list.getIn(["functionConfig", "data"]) ?? list.getIn(["functionConfig", "spec"]);
  const flags = Object.entries(isMap(config) ? config.toJS(list) : {}).map(([name, value]) => {
    if (CONFIGURABLE.includes(name)) return `--${name}=${value}`;
    if (name.includes(".")) return `--option=${name}=${value}`;
    throw new UsageError(`unknown key "${name}" in functionConfig: ${suggest(name, CONFIGURABLE)}`);
  });
  return { flags };
}

/** The fixed list, with the findings added to any results that an earlier function left. */
export function withResults({ original, text, findings }: Result): string {
  const document = parseDocument(text, { uniqueKeys: false });
  const list = document.contents;
  if (!isMap(list)) return text;

  const positionOf = positionsIn(original);
  const firstLines = itemsOf(text === original ? list : parseDocument(original, { uniqueKeys: false }).contents).map(
    (item) => positionOf(isNode(item) ? (item.range?.[0] ?? 0) : 0),
  );
  const items = itemsOf(list);
  const itemAt = ({ line, column }: TracedFinding) =>
    items[countWhile(firstLines, (at) => at.line < line || (at.line === line && at.column <= column)) - 1];

  const isFirstOrOnly = (finding: TracedFinding) =>
    !finding.once || findings.find(({ message }) => message === finding.message) === finding;
  const earlier = list.get("results");
  const results = [
    ...(isSeq(earlier) ? earlier.toJS(document) : []),
    ...findings
      .filter(isFirstOrOnly)
      .map((finding) => resultFor(finding, finding.object ? itemAt(finding) : undefined)),
  ];
  return applySplices(text, [resultsSplice(text, list, results)]);
}

function itemsOf(list: unknown): unknown[] {
  const items = isMap(list) && list.get("items");
  return isSeq(items) ? items.items : [];
}

function resultFor(
  { message, notes = [], severity, transform, check, applied, consequence }: TracedFinding,
  item: unknown,
) {
  const read = (...path: string[]) => {
    const value = isMap(item) ? item.getIn(path) : undefined;
    return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
  };
  const annotation = (name: string) =>
    read("metadata", "annotations", `internal.config.kubernetes.io/${name}`) ??
    read("metadata", "annotations", `config.kubernetes.io/${name}`);
  const [apiVersion, kind, name] = [read("apiVersion"), read("kind"), read("metadata", "name")];
  const path = annotation("path");
  return {
    message: [message, ...notes].join(" "),
    severity: severity === "note" || (applied && !consequence) ? "info" : severity,
    resourceRef: apiVersion && kind && name && { apiVersion, kind, name, namespace: read("metadata", "namespace") },
    file: path && { path, index: Number(annotation("index")) || 0 },
    tags: { transform, check },
  };
}

/** Puts `results` in the list's own style, in place of the old key or after the last. */
function resultsSplice(text: string, list: YAMLMap.Parsed, results: unknown[]): Splice {
  const old = list.items.find(({ key }) => String(key) === "results");
  const pair = old ?? list.items.at(-1);
  const end = (pair?.value ?? pair?.key ?? list).range[1];
  if (list.flow) {
    return { start: old?.key.range[0] ?? end, end, text: `${old ? "" : ", "}"results": ${JSON.stringify(results)}` };
  }
  const keyStart = (pair?.key ?? list).range[0];
  const indent = " ".repeat(columnOf(text, keyStart));
  const lines = stringify({ results }, { version: "1.1", lineWidth: 0, indentSeq: false }).replace(/^(?=.)/gm, indent);
  const after = nextLineStart(text, end - 1);
  const block = old || text[after - 1] === "\n" ? lines : `\n${lines}`;
  return {
    start: old ? lineStart(text, keyStart) : after,
    end: after,
    text: text.includes("\r\n") ? block.replaceAll("\n", "\r\n") : block,
  };
}
