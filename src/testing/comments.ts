import { CST, Lexer } from "yaml";

const TEMPLATE_COMMENT = /\{\{-?\s*\/\*[\s\S]*?\*\/\s*-?\}\}/g;

/** The comments of `before` that `after` lacks. It shares no code with the editor, whose work it checks. */
export function lostComments(before: string, after: string): string[] {
  let unclaimed = after;
  // Longest first, or `# port` would be found inside `# port name`.
  return commentsIn(before)
    .sort((a, b) => b.length - a.length)
    .filter((comment) => {
      if (!unclaimed.includes(comment)) return true;
      unclaimed = unclaimed.replace(comment, "");
      return false;
    });
}

function commentsIn(text: string): string[] {
  // Line by line, since a comment of several lines may be indented anew.
  const comments = (text.match(TEMPLATE_COMMENT) ?? []).flatMap((comment) => comment.split("\n"));
  let previous = "";
  for (const token of new Lexer().lex(text.replace(TEMPLATE_COMMENT, ""))) {
    if (token.startsWith("#") && previous !== CST.SCALAR) comments.push(token);
    previous = token;
  }
  return comments.map((comment) => comment.trim());
}
