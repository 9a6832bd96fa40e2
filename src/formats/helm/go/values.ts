// The values of a Go template, with two additions: a string knows where it is written, and a value may be unknown.
import type { Path, Value } from "../../../plugin/index.ts";
import type { Action, StringLiteral, TextNode } from "./syntax.ts";

/** An integer is a bigint. A number is a float, as every number from `values.yaml` is. */
export type GoValue = null | boolean | number | bigint | string | Text | GoValue[] | Dict | Unknown | Method;

export type Method = (...operands: GoValue[]) => GoValue;

/** An entry of a values file. */
export interface ValueSite {
  readonly type: "value";
  readonly file: string;
  readonly path: Path;
}

/** Where some text is spelt out. */
export type Origin = TextNode | StringLiteral | ValueSite;

export interface Segment {
  readonly text: string;
  /** All that the text was made from. */
  readonly origins: readonly Origin[];
  /** For the text of a template: its offset in the file. */
  readonly offset?: number | undefined;
  /** For any other text: the innermost action that wrote it. */
  readonly action?: Action | undefined;
  /** The action of the outermost template that wrote it. */
  readonly writer?: Action | undefined;
  /** It stands for text that is not known, for this reason. */
  readonly unknown?: string | undefined;
  /** The unknown text may hold lines of YAML. */
  readonly lines?: boolean | undefined;
}

/** What unknown text is written as. The engine takes it for a placeholder. */
const HOLE = "{{ unknown }}";

export class Text {
  private joined: string | undefined;

  constructor(readonly segments: readonly Segment[]) {}

  static of(text: string, origins: readonly Origin[] = []): Text {
    return new Text([{ text, origins }]);
  }

  static hole(cause: string, lines = false): Text {
    return new Text([{ text: HOLE, origins: [], unknown: cause, lines }]);
  }

  get value(): string {
    this.joined ??= this.segments.map(({ text }) => text).join("");
    return this.joined;
  }

  /** Why some of it is not known. */
  get unknown(): string | undefined {
    return this.segments.find(({ unknown }) => unknown !== undefined)?.unknown;
  }

  get origins(): Origin[] {
    const all = new Set<Origin>();
    for (const { origins } of this.segments) for (const origin of origins) all.add(origin);
    return [...all];
  }

  slice(start: number, end: number): Text {
    let position = 0;
    return new Text(
      this.segments.flatMap((segment) => {
        const [from, to] = [Math.max(0, start - position), Math.max(0, end - position)];
        position += segment.text.length;
        const text = segment.text.slice(from, to);
        if (text.length === segment.text.length) return segment;
        return text
          ? { ...segment, text, offset: segment.offset === undefined ? undefined : segment.offset + from }
          : [];
      }),
    );
  }

  trimmed(): Text {
    const { value } = this;
    return this.slice(value.length - value.trimStart().length, value.trimEnd().length);
  }
}

export class Dict extends Map<string, GoValue> {
  /** For the keys that come from a values file. */
  readonly sites = new Map<string, ValueSite>();
  /** It stands for an object with more fields than these. */
  isPartial = false;
  /** The text of an object that can be printed. */
  printed: string | undefined;
  /** Set once the map may have changed in ways that are not known. */
  forgotten: Unknown | undefined;

  /** One of Helm's objects, of which only these fields are modelled. */
  static partial(fields: Readonly<Record<string, GoValue>>): Dict {
    return Object.assign(new Dict(Object.entries(fields)), { isPartial: true });
  }

  /** Copies an entry, with its site. */
  take(from: Dict, key: string, value = from.get(key) ?? null): this {
    const site = from.sites.get(key);
    if (site) this.sites.set(key, site);
    else this.sites.delete(key);
    return this.set(key, value);
  }

  sortedKeys(): string[] {
    if (this.forgotten) throw this.forgotten;
    return [...this.keys()].sort();
  }
}

export class Unknown {
  constructor(
    /** What keeps it from being known, such as "the function lookup". */
    readonly cause: string,
    /** All that it can be, if that is known. */
    readonly options?: readonly GoValue[],
    /** The options follow from the chart's default values, and other values may give others. */
    readonly open = false,
    /** It may be text of several lines. */
    readonly lines = false,
    /** Whether `if` takes it, when only that is known. */
    readonly truth?: boolean,
  ) {}

  withTruth(truth: boolean): Unknown {
    return new Unknown(this.cause, this.options, this.open, this.lines, truth);
  }
}

/** Thrown where Helm would fail, or do something that is not modelled. It has no stack trace, as it is frequent. */
export function giveUp(cause: string): never {
  throw new Unknown(cause);
}

export function fromData(value: Value, site?: Omit<ValueSite, "type">): GoValue {
  if (typeof value === "string") return site ? Text.of(value, [{ type: "value", ...site }]) : value;
  if (typeof value !== "object" || value === null) return value;
  const below = (step: string | number) => site && { file: site.file, path: [...site.path, step] };
  if (Array.isArray(value)) return value.map((item, index) => fromData(item, below(index)));
  const dict = new Dict();
  for (const [key, child] of Object.entries(value)) {
    const own = below(key);
    dict.set(key, fromData(child, own));
    if (own) dict.sites.set(key, { type: "value", ...own });
  }
  return dict;
}

export function deepCopy<T extends GoValue>(value: T): T {
  if (Array.isArray(value)) return value.map(deepCopy) as T;
  if (!(value instanceof Dict)) return value;
  const copy = new Dict();
  Object.assign(copy, { forgotten: value.forgotten, isPartial: value.isPartial, printed: value.printed });
  const original: Dict = value;
  for (const [key, child] of original) copy.take(original, key, deepCopy(child));
  return copy as T;
}

export function isString(value: GoValue | undefined): value is string | Text {
  return typeof value === "string" || value instanceof Text;
}

/** Whether `if` takes it. Undefined when that is not known. */
export function truthOf(value: GoValue | undefined): boolean | undefined {
  if (value instanceof Text) {
    if (value.segments.some(({ text, unknown }) => text && unknown === undefined)) return true;
    return value.unknown === undefined ? false : undefined;
  }
  if (value instanceof Unknown) {
    if (value.truth !== undefined) return value.truth;
    const truths = new Set(value.open ? [] : value.options?.map(truthOf));
    return truths.size === 1 ? [...truths][0] : undefined;
  }
  if (value instanceof Dict) return value.forgotten ? undefined : value.size > 0;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function isTrue(value: GoValue | undefined): boolean {
  return truthOf(value) ?? giveUp(causeOf(value));
}

export function causeOf(value: GoValue | undefined): string {
  return (value instanceof Unknown ? value.cause : value instanceof Text ? value.unknown : undefined) ?? "a value";
}

/** As Go's `%v` writes it. */
export function format(value: GoValue | undefined): string {
  if (typeof value === "string") return value;
  if (value instanceof Text) return value.unknown === undefined ? value.value : giveUp(value.unknown);
  if (value instanceof Unknown) return giveUp(value.cause);
  if (value === null || value === undefined) return "<nil>";
  if (Array.isArray(value)) return `[${value.map(format).join(" ")}]`;
  if (value instanceof Dict) {
    if (value.isPartial) return value.printed ?? giveUp("one of Helm's objects");
    const entries = value.sortedKeys().map((key) => `${key}:${format(value.get(key))}`);
    return `map[${entries.join(" ")}]`;
  }
  const size = typeof value === "number" ? Math.abs(value) : 0;
  const isScientific = size >= 1e6 || (size > 0 && size < 1e-4);
  return isScientific ? (value as number).toExponential().replace(/(?<=e[-+])\d$/, "0$&") : String(value);
}

/** Keeps where it is written, and puts holes in place of what is not known. */
export function toText(value: GoValue | undefined): Text {
  if (value instanceof Text) return value;
  if (!(value instanceof Unknown)) return Text.of(format(value));
  return Text.hole(
    value.cause,
    value.lines || value.options?.some((each) => each instanceof Text && each.value.includes("\n")),
  );
}

export function join(texts: readonly (Text | string)[]): Text {
  const segments: Segment[] = [];
  for (const text of texts) {
    if (typeof text !== "string") for (const segment of text.segments) segments.push(segment);
    else if (text) segments.push({ text, origins: [] });
  }
  return new Text(segments);
}
