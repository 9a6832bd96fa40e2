/** Breaks Markdown's long lines for a terminal. Code and tables stay as they are, and list items keep their indent. */
export function wrap(markdown: string, width: number): string {
  let inCode = false;
  return markdown
    .split("\n")
    .map((line) => {
      if (line.startsWith("```")) inCode = !inCode;
      if (inCode || line.startsWith("|")) return line;
      const [marker = ""] = /^ *(?:- )?/.exec(line) ?? [];
      return marker + wrapWords(line.slice(marker.length), marker.length, width);
    })
    .join("\n");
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
