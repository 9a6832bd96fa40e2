/** Text that cannot be read. The message gives the cause and the remedy. */
export class ReadError extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** An edit that makes sense, but that this text cannot take safely. The message says why. */
export class Refusal extends Error {}

/** An edit that no document could take at this place. */
export class ImpossibleEdit extends Error {
  constructor(
    message: string,
    /** The value that stands in the edit's way, or that it needs and does not find. */
    readonly obstacle?: readonly (string | number)[],
  ) {
    super(message);
  }
}
