import type { Context, Edit, Field, Value } from "../../src/plugin/index.ts";

/** What building the tree both ways has shown. */
interface Facts {
  /** By field, why its rewrite could change the build. */
  readonly obstacles?: Readonly<Record<string, string>>;
  readonly jsonPatchesGoTo?: "patches" | "transformers";
  /** One for each var. */
  readonly replacements?: readonly Value[];
}

/** One kustomization under check. */
export interface Rewriter {
  readonly facts: Facts;
  readonly report: Context["report"];
  /** Kustomize reads its keys in any case. */
  at(key: string, parent?: Field): Field;
  /** Reports a deprecated field if it is written. `edits` are asked for only if it holds something. */
  deprecate(key: string, check: string, remedy: string, edits: (field: Field) => Edit[] | undefined): void;
}

export function rewriter(root: Field, given: Value | undefined, { report }: Context): Rewriter {
  const facts = (given ?? {}) as Facts;
  const at = (key: string, parent = root) =>
    parent.entries().find((entry) => String(entry.key).toLowerCase() === key.toLowerCase()) ?? parent.at(key);
  return {
    facts,
    report,
    at,
    deprecate(key, check, remedy, editsFor) {
      const field = at(key);
      if (field.state === "absent") return;
      const isEmpty = (field.isList || field.isMap) && field.items().length + field.entries().length === 0;
      if (isEmpty) {
        // Kustomize refuses a kustomization that says nothing.
        const hasMore = root.entries().some((other) => other.key !== field.key && other.items().length > 0);
        report(field, `${key} is deprecated, and is empty. Remove it.`, {
          check,
          at: "key",
          safe: hasMore ? [field.remove()] : [],
        });
        return;
      }
      const obstacle = facts.obstacles?.[key];
      const edits = field.state === "known" ? editsFor(field) : undefined;
      report(field, `${key} is deprecated. ${remedy}`, {
        check,
        at: "key",
        ...(obstacle ? { unsafe: edits, notes: [`The build could change, because ${obstacle}.`] } : { safe: edits }),
      });
    },
  };
}

/** Moves the items of one list to the end of another, which need not exist. */
export function appendAll(from: Field, to: Field): Edit[] | undefined {
  if (!from.isList || (to.state !== "absent" && !to.isList)) return undefined;
  if (to.items().length === 0) return [...(to.exists ? [to.remove()] : []), from.rename(String(to.key))];
  const { length } = to.items();
  return [...from.items().map((item, index) => item.moveTo(to.at(length + index))), from.remove()];
}

/** Moves the items of one list to the start of another, which need not exist. */
export function prependAll(from: Field, to: Field): Edit[] | undefined {
  if (to.items().length === 0) return appendAll(from, to);
  const edits = appendAll(to, from);
  return edits && [...edits, from.rename(String(to.key))];
}
