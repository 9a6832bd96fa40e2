/** A mistake that the user can mend: its message is printed without a stack trace, and the exit is 2. */
export class UsageError extends Error {}
