// Helm's `semverCompare`, which follows the Go library Masterminds/semver 3.4. Its rules are not npm's.

export interface Version {
  readonly numbers: readonly number[];
  readonly prerelease: string;
}

interface Constraint extends Version {
  readonly operator: string;
  /** How many of the three numbers are written, and are not wildcards. */
  readonly given: number;
}

const IDENTIFIERS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const SUFFIX = String.raw`(?:-(${IDENTIFIERS}))?(?:\+${IDENTIFIERS})?`;
const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?${SUFFIX}$`);
const PATTERN = String.raw`v?(\d+|[xX*])(?:\.(\d+|[xX*]))?(?:\.(\d+|[xX*]))?${SUFFIX}`;
const CONSTRAINT = new RegExp(String.raw`(?:^\s*|\s*,\s*|\s+)(!=|>=|=>|<=|=<|~>|[=<>~^]|)\s*${PATTERN}`, "gy");

export function parseVersion(text: string): Version | undefined {
  const [match, major, minor = 0, patch = 0, prerelease = ""] = VERSION.exec(text) ?? [];
  return match ? { numbers: [major, minor, patch].map(Number), prerelease } : undefined;
}

/** Undefined where Helm fails, because it cannot read one of the two. */
export function semverCompare(constraints: string, text: string): boolean | undefined {
  const version = parseVersion(text);
  const alternatives = constraints
    .replace(/(?<![^\s,|])([^\s,|]+)\s+-\s+([^\s,|]+)/g, ">=$1, <=$2")
    .split("||")
    .map(parseConstraints);
  if (!version || alternatives.includes(undefined)) return undefined;
  return (alternatives as Constraint[][]).some(
    // A version such as v1.34.1-eks-1 counts as a prerelease, and meets only constraints that name one.
    (all) =>
      (!version.prerelease || all.some(({ prerelease }) => prerelease)) && all.every((each) => meets(version, each)),
  );
}

function parseConstraints(text: string): Constraint[] | undefined {
  const matches = [...text.matchAll(CONSTRAINT)];
  if (matches.length === 0 || matches.map(([match]) => match).join("") !== text.trimEnd()) return undefined;
  return matches.map(([, operator = "", major, minor, patch, prerelease = ""]) => {
    const written = [major, minor, patch].map(Number);
    const given = [...written, Number.NaN].findIndex(Number.isNaN);
    return { operator, given, prerelease, numbers: written.map((number, index) => (index < given ? number : 0)) };
  });
}

function meets(version: Version, constraint: Constraint): boolean {
  const { operator, given, numbers } = constraint;
  /** The order by the first few numbers alone. */
  const orderBy = (count: number) =>
    numbers
      .slice(0, count)
      .map((number, index) => Number(version.numbers[index]) - number)
      .find(Boolean) ?? 0;
  const prereleaseOrder = comparePrereleases(version.prerelease, constraint.prerelease);
  const order = orderBy(3) || prereleaseOrder;
  const isAny = numbers.every((number) => number === 0) && given % 3 === 0;
  const isNear = order >= 0 && (isAny || orderBy(Math.min(given, 2)) === 0);
  switch (operator) {
    case "<":
      return order < 0;
    case ">=":
    case "=>":
      return order >= 0;
    case ">":
      return (given % 3 === 0 ? order : orderBy(given)) > 0;
    case "<=":
    case "=<":
      return (given === 3 ? order : orderBy(given || 2)) <= 0;
    case "!=":
      return (given === 1 ? orderBy(1) : given === 2 ? orderBy(2) || prereleaseOrder : order) !== 0;
    case "~":
    case "~>":
      return isNear;
    case "^":
      return order >= 0 && orderBy(numbers[0] || given === 1 ? 1 : numbers[1] || given === 2 ? 2 : 3) === 0;
    default:
      return given === 3 ? order === 0 : isNear;
  }
}

function comparePrereleases(first: string, second: string): number {
  if (!first || !second) return Number(!first) - Number(!second);
  const [a, b] = [first.split("."), second.split(".")];
  const at = a.findIndex((part, index) => part !== b[index]);
  const [own, other] = [a[at], b[at]];
  if (own === undefined || other === undefined) return a.length - b.length;
  const [isNumber, isOtherNumber] = [/^\d+$/.test(own), /^\d+$/.test(other)];
  if (isNumber !== isOtherNumber) return isNumber ? -1 : 1;
  return isNumber ? Number(own) - Number(other) : own < other ? -1 : 1;
}
