// The formats of names, keys and paths. Each is a rule for a string.
import type { ValueMap } from "../shared/values.ts";
import type { CheckName } from "./checks.ts";
import { LONGEST_SHOWN, type Node, type Rule, unless } from "./node.ts";

export interface Format extends Rule {
  readonly test: (text: string) => boolean;
  /** The rule for a map whose keys have this format. */
  readonly keys: Rule;
}

const PLACEHOLDER =
  /<[^<>]+>|__[A-Z]\w*__|%[A-Z][A-Z_]+%|@[A-Z][A-Z_]+@|\(\(\w+\)\)|\b[A-Z]+_(?:NAME|NAMESPACE|HOST|DOMAIN|ID|IP)\b/;

/** In a Secret, a key that the server refuses may be a value that was written in the wrong place. */
function keyIn({ key, outer, root }: Node): string {
  const isShown = root.schema?.name !== "Secret" && String(key).length <= LONGEST_SHOWN;
  return isShown ? `The key ${JSON.stringify(key)} of ${outer.label}` : `This key of ${outer.label}`;
}

function oddCharactersIn(text: string): string {
  const kinds = { capitals: /[A-Z]/, underscores: /_/, spaces: / / };
  return Object.entries(kinds)
    .flatMap(([name, pattern]) => (pattern.test(text) ? name : []))
    .join(" or ");
}

/** `wanted` completes "must be …". */
export function format(check: CheckName, wanted: string, test: (text: string, node?: Node) => boolean): Format {
  const rule = (node: Node) => {
    const { text } = node;
    if (test(text, node)) return;
    const { label, shown } = node;
    const trimmed = text.trim();
    if (PLACEHOLDER.test(text))
      node.refuse(check, `${label} still holds a placeholder: ${shown}. Replace it with the real value.`);
    else if (trimmed !== "" && test(trimmed, node))
      node.refuse(check, `${label} starts or ends with white space. Remove that.`, {
        unsafe: (field) => [field.set(trimmed)],
      });
    else if (/lower.case/.test(wanted) && test(text.toLowerCase().replace(/[_ ]/g, "-"), node))
      node.refuse(check, `${label} is ${shown}, but may not hold ${oddCharactersIn(text)}. Use lower case and "-".`);
    else node.refuse(check, `${label} is ${shown}, but must be ${wanted}.`);
  };
  const keyRule = (entry: Node) =>
    test(String(entry.key), entry) || entry.refuse(check, `${keyIn(entry)} must be ${wanted}.`, { at: "key" });
  const keys = (map: Node) => {
    if (!Object.keys(map.value ?? {}).every((key) => test(key, map))) map.each(keyRule);
  };
  return Object.assign(rule, { test, keys });
}

export function matching(check: CheckName, wanted: string, pattern: RegExp, longest = Infinity): Format {
  const passes = (value: unknown) => typeof value === "string" && value.length <= longest && pattern.test(value);
  return Object.assign(format(check, wanted, passes), { passes });
}

const LOWER = 'lower-case letters, digits and "-"';
const ENDS = "starting and ending with a letter or digit";

export const dnsLabel = matching("name", `at most 63 ${LOWER}, ${ENDS}`, /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/, 63);
export const letterLabel = matching(
  "name",
  `at most 63 ${LOWER}, starting with a letter and not ending with "-"`,
  /^[a-z](?:[-a-z\d]*[a-z\d])?$/,
  63,
);
export const subdomain = matching(
  "name",
  `at most 253 lower-case letters, digits, "-" and ".", with each part ${ENDS}`,
  /^(?![-.])(?!.*(?:\.\.|\.-|-\.))[-.a-z\d]*[a-z\d]$/,
  253,
);
/** The server checks some references as it checks `generateName`, so they may end in a hyphen. */
export const namePrefix = (name: Format) =>
  format("name", "the start of a valid name", (text) => name.test(text.replace(/.-$/, "a")));
export const pathSegment = matching("name", 'a name without "/" or "%"', /^(?!\.\.?$)[^/%]*$/);
export const portName = matching(
  "name",
  `at most 15 ${LOWER}, with at least one letter, and "-" only between two others`,
  /^(?=.*[a-z])[a-z\d]+(?:-[a-z\d]+)*$/,
  15,
);
export const groupVersion = matching(
  "name",
  "a version, or a group and a version such as apps/v1",
  /^(?:[^/]*\/)?[^/]+$/,
);
export const driverName = format(
  "name",
  'at most 63 letters, digits, "-" and "."',
  (text) => text.length <= 63 && subdomain.test(text.toLowerCase()),
);

const NAME_PART = /^[A-Za-z\d](?:[-\w.]{0,61}[A-Za-z\d])?$/;
const LABEL_TEXT = `at most 63 letters, digits, "-", "_" and ".", ${ENDS}`;
const LABEL_KEY = `${LABEL_TEXT}, after an optional prefix such as example.com/`;

function isQualified(text: string): boolean {
  const slash = text.indexOf("/");
  return slash < 0
    ? NAME_PART.test(text)
    : NAME_PART.test(text.slice(slash + 1)) && subdomain.test(text.slice(0, slash));
}

export const labelKey = format("label", LABEL_KEY, isQualified);
export const labelValue = format("label", LABEL_TEXT, (text) => text === "" || NAME_PART.test(text));
export const anyCaseLabelKey = format("label", LABEL_KEY, (text) => isQualified(text.toLowerCase()));
export const prefixedName = format("name", "a name with a domain, such as example.com/name", (text) => {
  const [, domain = "", path] = /^([^/]*)\/([\w/.~%!$&'()*+,;=:-]+)$/.exec(text) ?? [];
  return path !== undefined && subdomain.test(domain);
});

function areLabels(map: unknown): boolean {
  for (const key in map as ValueMap)
    if (!isQualified(key) || !labelValue.test(String((map as ValueMap)[key]))) return false;
  return true;
}

export const labels = unless(areLabels, (map) => {
  labelKey.keys(map);
  map.each(labelValue);
});

export const dataKey = matching(
  "name",
  'at most 253 letters, digits, "-", "_" and ".", and not "." or start with ".."',
  /^(?!\.$|\.\.)[-\w.]+$/,
  253,
);

const hasBackstep = (text: string) => /(?:^|\/)\.\.(?:\/|$)/.test(text);
const isDescending = (text: string) => !text.startsWith("/") && !hasBackstep(text);

export const noBacksteps = format("path", 'a path without ".."', (text) => !hasBackstep(text));
export const relativePath = format("path", 'a relative path without ".."', isDescending);
export const fileInVolume = format(
  "path",
  'a relative path without ".."',
  (text) => isDescending(text) && !text.startsWith(".."),
);
export const absolutePath = matching("path", 'a path that starts with "/"', /^\//);

export function isBase64(text: string): boolean {
  const digits = text.replace(/[\r\n]/g, "");
  return digits.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(digits);
}

export function base64(node: Node): void {
  if (!isBase64(node.text)) node.refuse("base64", `The value of ${node.label} is not base64. Encode it.`);
}

export function decoded(text: string): string {
  return isBase64(text) ? atob(text) : "";
}
