import type { Field } from "../../src/plugin/index.ts";

const AMBIENT =
  /^(?:HOME|PATH|PWD|OLDPWD|USER|LOGNAME|UID|HOSTNAME|SHELL|TERM|LANG|TMPDIR|IFS|RANDOM|_|JAVA_HOME|LD_LIBRARY_PATH|PYTHONPATH|CLASSPATH|KUBERNETES_SERVICE_(?:HOST|PORT))$/;
const SHELL = /(?:^|\/)(?:ba|a|da|k|z)?sh$/;
const ASSIGNMENT = /(?:^|[;&|(]|\b(?:export|local|readonly|then|do)[ \t])[ \t]*(\w+)=|\bfor[ \t]+(\w+)[ \t]+in\b/gm;

/** A name that every machine sets for itself, so that this machine's value is rarely the one meant. */
export function isAmbient(name: string): boolean {
  return AMBIENT.test(name);
}

/** The field is a command's argument or an env entry's value, in which the kubelet expands `$(NAME)` and `$$`. */
export function isCommandOrEnv({ path }: Field): boolean {
  return path.at(-2) === "command" || path.at(-2) === "args" || (path.at(-3) === "env" && path.at(-1) === "value");
}

/** If a shell in a container runs this text, the names that have a value there: those it assigns, and the env's. */
export function scriptNames(field: Field, text: string): ReadonlySet<string> | undefined {
  const container = containerOf(field);
  if (!text.startsWith("#!") && !/\.(?:ba)?sh$/.test(String(field.key)) && !followsShell(field)) return undefined;
  const names = new Set<string>();
  for (const [, assigned, looped] of text.matchAll(ASSIGNMENT)) names.add(assigned ?? looped ?? "");
  for (const entry of container?.at("env").items() ?? []) {
    // `NAME: $NAME` hands the container the very value that substitution puts in the script.
    const name = entry.at("name").string;
    if (name !== undefined && entry.at("value").state !== "unknown") names.add(name);
  }
  return names;
}

function followsShell(field: Field): boolean {
  if (field.parent?.key !== "command" && field.parent?.key !== "args") return false;
  const owner = field.parent.parent;
  const words = ["command", "args"].flatMap((key) => owner?.at(key).items().slice(0, 3) ?? []);
  return words.some((word) => SHELL.test(word.string ?? ""));
}

function containerOf(field: Field): Field | undefined {
  let ancestor = field.parent;
  while (ancestor && !/[cC]ontainers$/.test(String(ancestor.parent?.key))) ancestor = ancestor.parent;
  return ancestor;
}
