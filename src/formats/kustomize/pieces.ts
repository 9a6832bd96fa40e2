import type { Path } from "../../plugin/index.ts";
import { readValues } from "../../yaml/index.ts";
import { get, listAt, stringAt } from "../../yaml/values.ts";
import type { Piece, Place } from "./model.ts";

/** One piece for each document. Text that cannot be parsed has none: fixing its file reports the cause. */
export function documentsIn(text: string, file: string, outer: readonly Place[] = []): Piece[] {
  try {
    return readValues(text).map((value, document) => ({ file, places: [...outer, { document, path: [] }], value }));
  } catch {
    return [];
  }
}

/** The documents in a piece that is a string of YAML. */
export function inlineDocuments(piece: Piece | undefined): Piece[] {
  return typeof piece?.value === "string" ? documentsIn(piece.value, piece.file, piece.places) : [];
}

export function pieceAt(piece: Piece | undefined, ...path: Path): Piece | undefined {
  const value = get(piece?.value, ...path);
  const last = piece?.places.at(-1);
  if (!piece || !last || value === undefined || value === null) return undefined;
  return { file: piece.file, places: piece.places.with(-1, { ...last, path: [...last.path, ...path] }), value };
}

export function itemsAt(piece: Piece | undefined, ...path: Path): Piece[] {
  return listAt(piece?.value, ...path).flatMap((_, index) => pieceAt(piece, ...path, index) ?? []);
}

/** The Kubernetes objects in a document, which may be a `List`. */
export function objectsIn(document: Piece): Piece[] {
  const kind = stringAt(document.value, "kind");
  if (kind?.endsWith("List") && get(document.value, "items")) return itemsAt(document, "items").flatMap(objectsIn);
  return kind ? [document] : [];
}
