import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { isFixed } from "../findings.ts";
import { position } from "../words.ts";
import { paragraph, type Style } from "./style.ts";

export function showFinding(finding: TracedFinding, style: Style): string {
  const object = finding.object ? `  ${visible(finding.object)}` : "";
  return `${style.bold(visible(position(finding)))}${object}  ${showCause(finding, style)}`;
}

/** All of a finding but its position and object: what repeats of it have in common. */
export function showCause(finding: TracedFinding, style: Style): string {
  let text = `${style.dim(finding.check)}  ${status(finding, style)}\n${paragraph(visible(finding.message), "  ", style)}`;
  for (const note of finding.notes ?? []) text += paragraph(`note: ${visible(note)}`, "  ", style);
  return text;
}

function status(finding: TracedFinding, style: Style): string {
  const { consequence, fix, severity } = finding;
  if (isFixed(finding)) return fix === "unsafe" ? style.magenta("unsafe fix") : style.green("fix");
  const level = { error: style.red, warning: style.yellow, note: style.blue }[severity](severity);
  return fix === "unsafe" && !consequence ? `${level} (fix it with --unsafe)` : level;
}

/** Moves each note about a fix's consequences under that fix, where only one fix can be meant. */
export function withNotesJoined(findings: readonly TracedFinding[]): readonly TracedFinding[] {
  const isNote = ({ consequence, severity }: TracedFinding) => consequence && severity === "note";
  if (findings.length < 2 || !findings.some(isNote)) return findings;
  const keyOf = ({ objectId, check }: TracedFinding) => `${objectId} ${check}`;
  const groups = new Map<string, { fixes: number; notes: string[] }>();
  for (const finding of findings) {
    const group = groups.get(keyOf(finding)) ?? { fixes: 0, notes: [] };
    groups.set(keyOf(finding), group);
    if (isFixed(finding)) group.fixes++;
    if (isNote(finding)) group.notes.push(finding.message);
  }
  return findings.flatMap((finding) => {
    const group = groups.get(keyOf(finding));
    if (group?.fixes !== 1) return finding;
    if (isNote(finding)) return [];
    return isFixed(finding) ? { ...finding, notes: [...(finding.notes ?? []), ...group.notes] } : finding;
  });
}
