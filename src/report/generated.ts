import { findingAt } from "../engine/result.ts";
import type { Result, TracedFinding } from "../engine/types.ts";
import { positionsIn } from "../text/lines.ts";

const HEAD_LENGTH = 4000;
const OPENING_COMMENTS = /^(?:\s+|---|#.*|\/\/.*)*/;
const COMMENT_MARK =
  /do not (?:edit|modify)(?= this file| (?:it )?(?:by hand|manually|directly)|\W*$)|@generated|(?:file|code|manifest) (?:is |was |has been )?(?:auto-?|automatically |machine[- ])?generated|(?<=^\W*)(?:auto-?|automatically )?generated (?:by|from|with|file)\b|(?<=^# )Source: \S+\/templates\//im;
const ANNOTATION_MARK = "controller-gen.kubebuilder.io/version";

/** Where a text says that a program wrote it, or -1. */
export function generatorMarkIn(text: string): number {
  const head = text.slice(0, HEAD_LENGTH);
  const comments = OPENING_COMMENTS.exec(head)?.[0] ?? "";
  const mark = /generated|do not|Source:/i.test(comments) ? COMMENT_MARK.exec(comments) : undefined;
  return mark?.index ?? head.indexOf(ANNOTATION_MARK);
}

/** A warning for a changed file that says a program wrote it. */
export function generatorWarning({ file, original }: Result): TracedFinding | undefined {
  const offset = generatorMarkIn(original);
  if (offset < 0) return undefined;
  const message = "This file is generated. Fix or upgrade its generator too, or its next run will undo these fixes.";
  const name = "generated-file";
  const about = { transform: name, check: name, severity: "warning", message, fix: null, applied: false } as const;
  return findingAt(file, positionsIn(original)(offset), { offset, consequence: true, ...about });
}
