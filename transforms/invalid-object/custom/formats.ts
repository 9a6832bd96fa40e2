// The formats of strings that the server checks, as kube-openapi's strfmt does. It ignores any other, `int32` among them.
import { parseCIDR, parseIP } from "../addresses.ts";
import { matches } from "./patterns.ts";
import { Undecided } from "./schema.ts";

interface Format {
  /** Completes "must be". */
  readonly words: string;
  test(text: string): boolean;
}

const like = (words: string, pattern: RegExp): Format => ({ words, test: (text) => pattern.test(text) });

/** A format that is modelled in part: between what is plainly right and plainly wrong, there is no verdict. */
const roughly = (words: string, right: RegExp, wrong: RegExp): Format => ({
  words,
  test(text) {
    if (!right.test(text) && !wrong.test(text)) throw new Undecided();
    return right.test(text);
  },
});

const hex = (digits: number) => `[0-9a-f]{${digits}}`;
const uuid = (words: string, version = hex(1), variant = hex(1)) =>
  like(words, new RegExp(`^${hex(8)}-?${hex(4)}-?${version}${hex(3)}-?${variant}${hex(3)}-?${hex(12)}$`, "i"));

const LETTER = String.raw`a-zA-Z0-9\p{S}\p{L}`;
const HOSTNAME = String.raw`^(?:[${LETTER}]-?[${LETTER}]{0,62}|(?:[${LETTER}](?:[${LETTER}-]{0,61}[${LETTER}])?\.)+\p{L}{2,63})$`;
const GO_DURATION = /^[-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|[uµμ]s|ms|s|m|h))+)$/;
/** The server also takes any text that has a number and a unit somewhere, such as "3 days". */
const SPOKEN_DURATION = /\d\s*(?:(?:ns|[uµ]s|ms|s|m|hr?|d|wk?)(?![a-zµ])|nano|micro|milli|sec|min|hour|day|week)/i;
const TIME = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:.\d+)?(?:z|[+-]\d\d:\d\d)$/;

function isDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

export const isGoDuration = (text: string) => GO_DURATION.test(text);

/** By name, without hyphens. */
export const FORMATS: ReadonlyMap<string, Format> = new Map(
  Object.entries({
    uri: roughly(
      "a URL with a scheme, or a path that starts with /",
      /^(?:[a-z][a-z\d+.-]*:\/\/[\w.-]*(?::\d+)?(?=\/|$)|(?=\/))[\w./?=&~-]*$/i,
      /^(?![a-z][a-z\d+.-]*:|\/|\*$)|[\t\r\n]|^\w+:\/\/[^/?@]* [^/?@]*(?:\/|$)/i,
    ),
    email: roughly("an email address", /^[\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)*$/, /^[^@]*$|^@|^[^("]*@$/),
    hostname: {
      words: "a host name",
      test: (text) =>
        Buffer.byteLength(text) <= 255 &&
        text.split(".").every((part) => Buffer.byteLength(part) <= 63) &&
        matches(HOSTNAME, text),
    },
    ipv4: { words: "an IPv4 address", test: (text) => text.includes(".") && !!parseIP(text) },
    ipv6: {
      words: "an IPv6 address",
      test: (text) => text.includes(":") && !/[\da-f]{5}|(?:^|[:.])0\d+\.|\.0\d/i.test(text) && !!parseIP(text),
    },
    cidr: { words: "a range in CIDR notation, such as 10.0.0.0/16", test: (text) => !!parseCIDR(text) },
    mac: roughly("a MAC address", /^[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}$/i, /[^\da-f:.-]|^.{0,11}$/i),
    uuid: uuid("a UUID"),
    uuid3: uuid("a UUID of version 3", "3"),
    uuid4: uuid("a UUID of version 4", "4", "[89ab]"),
    uuid5: uuid("a UUID of version 5", "5", "[89ab]"),
    bsonobjectid: like("24 hexadecimal digits", /^[\da-f]{24}$/i),
    hexcolor: like("a colour such as #1A2B3C", /^#?(?:[\da-f]{3}){1,2}$/i),
    byte: {
      words: "base64, on one line",
      test: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text),
    },
    date: { words: "a date such as 2025-01-31", test: isDate },
    datetime: {
      words: "a date and time such as 2025-01-31T12:00:00Z",
      test(text) {
        const [date = "", time = ""] = text.toLowerCase().split("t");
        return isDate(date) && TIME.test(time);
      },
    },
    duration: { words: "a duration such as 1h30m", test: (text) => isGoDuration(text) || SPOKEN_DURATION.test(text) },
  } satisfies Record<string, Format>),
);

export const formatName = (format: unknown) => String(format).replaceAll("-", "");
