import type { Result, TracedFinding } from "../engine/types.ts";
import { positionsIn } from "../text/lines.ts";

const HEAD_LENGTH = 4000;
const OPENING_COMMENTS = /^(?:\s+|---|#.*|\/\/.*)*/;
const COMMENT_MARK =
  /do not (?:edit|modify)(?= this file| (?:it )?(?:by hand|manually|directly)|\W*$)|@generated|(?:file|code|manifest) (?:is |was |has been )?(?:auto-?|automatically |machine[- ])?generated|(?<=^\W*)(?:auto-?|automatically )?generated (?:by|from|with|file)\b|(?<=^# )Source: \S+\/templates\//im;
const ANNOTATION_MARK = "controller-gen.kubebuilder.io/version";

/** A warning for a changed file that says a program wrote it. */
export function generatorWarning({ file, original }: Result): TracedFinding | undefined {
  const head = original.slice(0, HEAD_LENGTH);
  const offset = COMMENT_MARK.exec(OPENING_COMMENTS.exec(head)?.[0] ?? "")?.index ?? head.indexOf(ANNOTATION_MARK);
  if (offset < 0) return undefined;
  return {
    file,
    ...positionsIn(head)(offset),
    transform: "generated-file",
    check: "generated-file",
    severity: "warning",
    message: "this file is generated: fix or upgrade its generator too, or its next run will undo these fixes",
    fix: null,
    applied: false,
    consequence: true,
  };
}
