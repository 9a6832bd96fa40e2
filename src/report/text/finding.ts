import type { TracedFinding } from "../../engine/types.ts";
import { visible } from "../escape.ts";
import { place } from "../words.ts";
import { paragraph, type Style } from "./style.ts";

export function showFinding(finding: TracedFinding, style: Style): string {
  const object = finding.object ? `  ${visible(finding.object)}` : "";
  return `${style.bold(visible(place(finding)))}${object}  ${showCause(finding, style)}`;
}

/** All of a finding but its place and object: what repeats of it have in common. */
export function showCause(finding: TracedFinding, style: Style): string {
  const message = paragraph(visible(finding.message), "  ", style);
  return `${style.dim(finding.transform)}  ${status(finding, style)}\n${message}`;
}

function status({ applied, consequence, fix, severity }: TracedFinding, style: Style): string {
  if (applied && !consequence) return fix === "unsafe" ? style.magenta("unsafe fix") : style.green("fix");
  const level = { error: style.red, warning: style.yellow, note: style.blue }[severity](severity);
  return fix === "unsafe" && !consequence ? `${level} (fix it with --unsafe)` : level;
}
