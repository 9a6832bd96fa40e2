/** Breaks Markdown's long lines for a terminal. Code and tables stay as they are, and list items keep their indent. */
export function wrap(markdown: string, width: number): string {
  const lines: string[] = [];
  let [inCode, inParagraph] = [false, false];
  const endParagraph = () => {
    const line = inParagraph ? (lines.pop() as string) : undefined;
    const [marker = ""] = /^ *(?:- )?/.exec(line ?? "") ?? [];
    if (line !== undefined) lines.push(marker + wrapWords(line.slice(marker.length), marker.length, width));
    inParagraph = false;
  };
  for (const line of markdown.split("\n")) {
    if (line.startsWith("```")) inCode = !inCode;
    const isProse = !inCode && !/^(?:```|\||#|$)/.test(line);
    // The source's own line breaks inside a paragraph would leave ragged lines.
    if (isProse && inParagraph && !/^ *(?:-|\d+\.) /.test(line)) lines.push(`${lines.pop()} ${line.trim()}`);
    else {
      endParagraph();
      lines.push(line);
      inParagraph = isProse;
    }
  }
  endParagraph();
  return lines.join("\n");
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
