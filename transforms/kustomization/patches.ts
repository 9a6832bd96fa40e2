import type { Edit, Field, Value } from "../../src/plugin/index.ts";
import { appendAll, prependAll, type Rewriter } from "./rewrite.ts";

export function checkPatchStrings({ at, report }: Rewriter): void {
  for (const item of at("patches").items().filter(isString)) {
    const message = `Kustomize 5 cannot read a bare string under patches. Write it as "${keyFor(item)}: …".`;
    report(item, message, { check: "patch-as-string", safe: [asEntry(item)] });
  }
}

export function checkMergePatches({ at, deprecate }: Rewriter): void {
  deprecate("patchesStrategicMerge", "merge-patches", "List its patches at the start of patches.", (field) => {
    const moves = field.items().every(isString) ? prependAll(field, at("patches")) : undefined;
    return moves && [...field.items().map(asEntry), ...moves];
  });
}

export function checkJsonPatches({ at, deprecate, facts }: Rewriter): void {
  if (facts.jsonPatchesGoTo !== "transformers") {
    deprecate("patchesJson6902", "json-patches", "List its patches at the end of patches.", (field) =>
      appendAll(field, at("patches")),
    );
    return;
  }
  const remedy =
    "Its patches would act differently under patches, which runs earlier, so list them under transformers.";
  deprecate("patchesJson6902", "json-patches", remedy, (field) => {
    const moves = prependAll(field, at("transformers"));
    const plugins = field.items().map((item, index) => {
      // Kustomize refuses two plugins of one name.
      const name = `${at("name", at("target", item)).text?.replace(/[^\w.-]/g, "")}-${index + 1}`;
      const settings = {
        target: at("target", item).value,
        path: at("path", item).value,
        jsonOp: at("patch", item).value,
      };
      return item.set(
        asYaml({ apiVersion: "builtin", kind: "PatchJson6902Transformer", metadata: { name }, ...settings }),
      );
    });
    return moves && [...plugins, ...moves];
  });
}

function isString({ value }: Field): boolean {
  return typeof value === "string";
}

function keyFor({ text = "" }: Field): string {
  return /\n|^\s*\{(?!\{)/.test(text) ? "patch" : "path";
}

function asEntry(item: Field): Edit {
  return item.moveTo(item.at(keyFor(item)));
}

/** Block YAML for maps of scalars. A string that could be read as anything else is written as JSON. */
function asYaml(map: Readonly<Record<string, Value | undefined>>, indent = ""): string {
  const lines = Object.entries(map).map(([key, value]) => {
    if (value === undefined || value === null) return "";
    if (typeof value === "object") return `${indent}${key}:\n${asYaml(value as Record<string, Value>, `${indent}  `)}`;
    const text = String(value);
    // Whether a patch ends with a line break decides whether its last block of text does.
    const [, block, ending] = /^(\S.*\n.*\S|\S.*\S(?=\n$))(\n?)$/s.exec(text) ?? [];
    if (block) return `${indent}${key}: ${ending ? "|" : "|-"}\n${block.replace(/^(?=.)/gm, `${indent}  `)}\n`;
    const isPlain = /^[a-z][\w./-]+$/i.test(text) && !/^(?:yes|no|on|off|true|false|null)$/i.test(text);
    return `${indent}${key}: ${isPlain ? text : JSON.stringify(text)}\n`;
  });
  return lines.join("");
}
