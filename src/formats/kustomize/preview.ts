// Runs the transforms over a plain value, to learn what a built object should become and where its fields go.
import { fixText } from "../../engine/fix.ts";
import type { Settings } from "../../engine/types.ts";
import type { Path, Value } from "../../plugin/index.ts";
import type { Operation } from "../../yaml/edit/operations.ts";
import { startsWith } from "../../yaml/values.ts";

export interface Migrated {
  readonly value: Value;
  /** The target would refuse the value as it was given, over its version or a field that the version requires. */
  readonly wasRefused: boolean;
  /** Where a field ends up. A copied one has several places. */
  follow(path: Path): Path[];
}

export type Preview = (value: Value) => Migrated;

export function createPreview(settings: Settings): Preview {
  const known = new Map<string, Migrated>();
  return (value) => {
    const text = JSON.stringify(value, undefined, 1);
    const migrated = known.get(text) ?? migrate(text, settings);
    known.set(text, migrated);
    return migrated;
  };
}

function migrate(text: string, settings: Settings): Migrated {
  const edits: Operation[] = [];
  const accept: Settings["accept"] = (proposal) => {
    edits.push(...(proposal.edits as Operation[]));
    return true;
  };
  const result = fixText({ text, file: "the built object" }, { ...settings, dormant: [], accept });
  return {
    value: JSON.parse(result.text),
    wasRefused: result.findings.some(({ transform, severity }) => transform === "removed-api" && severity === "error"),
    follow: (path) => edits.reduce((paths, edit) => paths.flatMap((each) => moved(each, edit)), [path]),
  };
}

function moved(path: Path, edit: Operation): Path[] {
  if (!startsWith(path, edit.path)) return [path];
  const rest = path.slice(edit.path.length);
  if (edit.op === "rename") return [[...edit.path.with(-1, edit.key), ...rest]];
  if (edit.op === "move") return [[...edit.to, ...rest]];
  return edit.op === "copy" ? [path, [...edit.to, ...rest]] : [path];
}
