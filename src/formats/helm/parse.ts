// The blocks of a Go template.
import { bodyOf, roleOf } from "../../template/actions.ts";
import { findPlaceholders } from "../../template/find.ts";
import type { Span } from "../../yaml/read/split.ts";

export type Piece = Text | Action | Block;

export interface Text extends Span {
  readonly type: "text";
  readonly text: string;
}

export interface Action extends Span {
  readonly type: "action";
  readonly body: string;
  readonly writes: boolean;
}

/** An `if`, `with`, `range` or `define`. Each branch has the body of the action that opens it. */
export interface Block {
  readonly type: "block";
  readonly start: number;
  end: number;
  readonly branches: { readonly head: string; readonly pieces: Piece[] }[];
}

export function parseTemplate(text: string): Piece[] {
  const top: Piece[] = [];
  const open: Block[] = [];
  const add = (piece: Piece) => (open.at(-1)?.branches.at(-1)?.pieces ?? top).push(piece);
  let position = 0;
  for (const { start, end, type } of [
    ...findPlaceholders(text, "helm"),
    { start: text.length, end: text.length, type: "end" },
  ]) {
    if (type === "variable") continue;
    if (start > position) add({ type: "text", start: position, end: start, text: text.slice(position, start) });
    position = end;
    if (type === "end") break;
    const action = text.slice(start, end);
    const [role, body] = [roleOf(action), bodyOf(action)];
    if (role === "if" || role === "loop") {
      const block: Block = { type: "block", start, end: text.length, branches: [{ head: body, pieces: [] }] };
      add(block);
      open.push(block);
    } else if (role === "end") Object.assign(open.pop() ?? {}, { end });
    else if (role === "else" || role === "else-if") open.at(-1)?.branches.push({ head: body, pieces: [] });
    else add({ type: "action", start, end, body, writes: role === "output" });
  }
  return top;
}

/** Every piece, at any depth. */
export function flatten(pieces: readonly Piece[]): Piece[] {
  return pieces.flatMap((piece) =>
    piece.type === "block" ? [piece, ...piece.branches.flatMap((branch) => flatten(branch.pieces))] : piece,
  );
}

export function definedName(piece: Piece): string | undefined {
  return piece.type === "block" ? /^define\s+"([^"]*)"/.exec(piece.branches[0]?.head ?? "")?.[1] : undefined;
}
