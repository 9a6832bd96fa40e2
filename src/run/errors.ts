import { getSystemErrorMap } from "node:util";

/** A mistake that the user can mend: its message is printed without a stack trace, and the exit is 2. */
export class UsageError extends Error {}

/** Where a run says what is not about a place in a manifest. */
export interface Log {
  note(message: string): void;
  /** The run goes on with the other files, and exits with 2. */
  fail(message: string): void;
}

export const SILENT: Log = { note() {}, fail() {} };

/** Why something failed, without the system call and the temporary path that Node puts in its message. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  return (errno && getSystemErrorMap().get(errno)?.[1]) || error.message;
}

export function refuse(message: string): never {
  throw new UsageError(message);
}
