/** Breaks Markdown's long lines for a terminal. Code and tables stay as they are, and list items keep their indent. */
export function wrap(markdown: string, width: number): string {
  const blocks: { text: string; readonly isProse: boolean }[] = [];
  let inCode = false;
  for (const line of markdown.split("\n")) {
    if (line.startsWith("```")) inCode = !inCode;
    const isProse = !inCode && !/^(?:```|\||#|$)/.test(line);
    const last = blocks.at(-1);
    // The source's own line breaks inside a paragraph would leave ragged lines.
    if (isProse && last?.isProse && !/^ *(?:-|\d+\.) /.test(line)) last.text += ` ${line.trim()}`;
    else blocks.push({ text: line, isProse });
  }
  return blocks.map(({ text, isProse }) => (isProse ? wrapParagraph(text, width) : text)).join("\n");
}

function wrapParagraph(text: string, width: number): string {
  const [marker = ""] = /^ *(?:- )?/.exec(text) ?? [];
  return marker + wrapWords(text.slice(marker.length), marker.length, width);
}

/** For text that starts in column `indent`, where its further lines start too. */
export function wrapWords(text: string, indent: number, width: number): string {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && indent + last.length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines.join(`\n${" ".repeat(indent)}`);
}
