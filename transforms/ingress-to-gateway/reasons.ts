import type { Path } from "../../src/plugin/index.ts";

/** The checks under which an Ingress gets no routes. */
export type Obstacle = "protection" | "other-controller" | "named-port" | "listener" | "no-equivalent" | "unread";

export interface Stop {
  readonly check: Obstacle;
  /** The field of the Ingress that it is about. */
  readonly at: Path;
  readonly message: string;
}

/** Why an Ingress gets no routes, or how its routes differ from it. */
export class Reasons {
  readonly stops: Stop[] = [];
  /** Each says how some request is now answered otherwise, which makes the fix unsafe. */
  readonly differences = new Set<string>();
  /** Things to do or to know that change no answer. */
  readonly notes = new Set<string>();
  private readonly topics = new Set<string>();

  stop(check: Obstacle, at: Path, message: string): undefined {
    if (!this.stops.some((each) => each.message === message)) this.stops.push({ check, at, message });
  }

  /** Of the differences on one topic, the first stands for all. */
  differ(message: string, topic = message): undefined {
    if (!this.topics.has(topic)) this.differences.add(message);
    this.topics.add(topic);
  }

  include(other: Reasons): this {
    for (const { check, at, message } of other.stops) this.stop(check, at, message);
    for (const message of other.differences) this.differences.add(message);
    for (const message of other.notes) this.notes.add(message);
    return this;
  }
}
