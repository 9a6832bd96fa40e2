import type { Finding } from "../engine/types.ts";

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function place({ file, line, column }: Finding): string {
  return `${file}:${line}:${column}`;
}

/** The message, for formats that have no other place for the object. */
export function messageWithObject({ object, message }: Finding): string {
  return object ? `${object}: ${message}` : message;
}

/** Tells apart the findings of one file. */
export function identity({ line, column, transform, message }: Finding): string {
  return `${line}:${column} ${transform} ${message}`;
}
