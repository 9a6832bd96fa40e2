// Reads `configMapGenerator` and `secretGenerator`, whose objects other objects refer to and take values from.
import { posix } from "node:path";
import type { Value } from "../../../plugin/index.ts";
import { listAt, mapAt } from "../../../yaml/values.ts";
import type { Generator } from "../model.ts";
import { type Snippet, settingOf, textOf } from "./snippets.ts";

/** `shared` is the kustomization's `generatorOptions`. `read` takes a path from the kustomization's folder. */
export function readGenerator(
  kind: "ConfigMap" | "Secret",
  entry: Snippet,
  shared: Value | undefined,
  read: (path: string) => string | undefined,
): Generator {
  const options = [shared, settingOf(entry.value, "options")];
  const merged = (key: string) => {
    const pairs = options.flatMap((each) => Object.entries(mapAt(settingOf(each, key))));
    return pairs.length > 0 && { [key]: Object.fromEntries(pairs) };
  };
  const identity = settingOf(entry.value, "name") === undefined ? settingOf(entry.value, "metadata") : entry.value;
  const namespace = textOf(identity, "namespace");
  const metadata = {
    name: textOf(identity, "name"),
    ...(namespace && { namespace }),
    ...merged("labels"),
    ...merged("annotations"),
  };
  const value = { apiVersion: "v1", kind, metadata, ...(kind === "ConfigMap" && { data: dataOf(entry.value, read) }) };
  return {
    object: { ...entry, value },
    paths: filesOf(entry.value).map(([, path]) => path),
    behavior: textOf(entry.value, "behavior"),
    addsHash: !options.some((each) => settingOf(each, "disableNameSuffixHash") === true),
  };
}

function dataOf(entry: Value, read: (path: string) => string | undefined): Value {
  const listed = (key: string) => listAt(settingOf(entry, key)).map(String);
  const lines = [...listed("envs"), textOf(entry, "env")]
    .flatMap((file) => (file && read(file)?.split(/\r?\n/)) || [])
    .map((line) => line.trimStart())
    .filter((line) => line !== "" && !line.startsWith("#"));
  const literals = listed("literals").map(splitPair);
  return Object.fromEntries([
    ...lines.map(splitPair),
    ...literals.map(([key, text]) => [key, text.replace(/^(["'])(.*)\1$/s, "$2")]),
    ...filesOf(entry).map(([key, file]) => [key, read(file) ?? null]),
  ]);
}

function filesOf(entry: Value): [key: string, path: string][] {
  const files = listAt(settingOf(entry, "files")).map(String);
  return files.map((file) => (file.includes("=") ? splitPair(file) : [posix.basename(file), file]));
}

function splitPair(pair: string): [key: string, value: string] {
  const [key = "", ...rest] = pair.split("=");
  return [key, rest.join("=")];
}
