import picocolors from "picocolors";
import type { Terminal } from "../types.ts";

export type Style = ReturnType<typeof picocolors.createColors> & {
  /** How many columns a line may take. */
  readonly width: number;
};

/** Only a terminal gets colour and wrapped lines: a pipe's bytes do not depend on the environment. */
export function styleFor(output: Terminal): Style {
  const coloured = Boolean(output.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return { ...picocolors.createColors(coloured), width: (output.isTTY && output.columns) || Number.POSITIVE_INFINITY };
}

export function paragraph(text: string, indent: string, { width }: Style): string {
  if (indent.length + text.length <= width) return `${indent}${text}\n`;
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(indent + word);
  }
  return `${lines.join("\n")}\n`;
}
