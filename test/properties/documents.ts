// Random YAML, as people write it.
import fc from "fast-check";

export const runs = (usual: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? usual),
});

export const key = fc.constantFrom("a", "b", "c", "name", "a.b/c", "two words", "值", "on", "__proto__");
export const scalar = fc.constantFrom(
  ...[
    "",
    "x",
    "a b",
    "yes",
    "1.10",
    "0644",
    "a: b",
    "a #b",
    "it's",
    '"q"',
    "- x",
    "[x]",
    " pad ",
    "one\ntwo\n",
    "one\n\n  two",
    "é😀",
    "http://x/y#z",
  ],
  ...[0, -7, 1.5, true, null],
);
export const { value, map } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie("map"), fc.array(tie("value"), { maxLength: 3 })),
  map: fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
}));

export const isCollection = (each) => typeof each === "object" && each !== null;
export const pathsIn = (root) =>
  isCollection(root)
    ? Object.entries(root).flatMap(([name, child]) => {
        const step = Array.isArray(root) ? Number(name) : name;
        return [[step], ...pathsIn(child).map((path) => [step, ...path])];
      })
    : [];

/** A map, and one of the many ways to write it. Each comment has a number of its own. */
export const document = fc
  .record({
    value: map,
    choices: fc.array(fc.nat(999), { minLength: 30, maxLength: 30 }),
    eol: fc.constantFrom("\n", "\n", "\r\n"),
  })
  .map(({ value, choices, eol }) => {
    const whole = { kind: "Thing", ...value, last: "line" };
    return { value: whole, eol, text: write(whole, choices).replaceAll("\n", eol) };
  });

function write(root, choices: number[]): string {
  let [turn, comments] = [0, 0];
  const pick = (count: number) => (choices[turn++ % choices.length] + Math.floor(turn / choices.length)) % count;
  const step = " ".repeat([2, 2, 4, 3][pick(4)]);
  const remark = () => (pick(4) === 0 ? `${" ".repeat(1 + pick(2))}# note ${comments++}.` : "");
  const above = (indent: string) => ["", "", "", "\n", `${indent}# note ${comments++}.\n`][pick(5)];

  function inline(value): string {
    if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
    if (value && typeof value === "object")
      return `{${Object.entries(value)
        .map((entry) => entry.map(inline).join(": "))
        .join(", ")}}`;
    if (typeof value !== "string") return JSON.stringify(value);
    if (/^(?!yes|on)[a-z_值][a-z_./ ]*$/.test(value) && pick(4) > 0) return value;
    return pick(2) && !value.includes("\n") ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
  }

  function after(value, indent: string, inMap: boolean): string {
    if (typeof value === "string" && value.includes("\n") && pick(3) > 0) {
      return ` |${value.endsWith("\n") ? "" : "-"}${remark()}\n${value.trimEnd().replace(/^(?=.)/gm, indent + step)}\n`;
    }
    if (value === "a b" && pick(3) === 0) return ` a\n${indent + step}b\n`;
    if (value === null && pick(2)) return `${remark()}\n`;
    if (!value || typeof value !== "object" || Object.keys(value).length === 0 || pick(5) === 0)
      return ` ${inline(value)}${remark()}\n`;
    if (!inMap && pick(4) > 0) return ` ${block(value, `${indent}  `, true).trimStart()}`;
    return `${remark()}\n${block(value, inMap && Array.isArray(value) && pick(2) ? indent : indent + step)}`;
  }

  function block(value, indent: string, isCompact = false): string {
    const inMap = !Array.isArray(value);
    return Object.entries(value)
      .map(
        ([name, child], index) =>
          `${isCompact && index === 0 ? "" : above(indent)}${indent}${inMap ? `${inline(name)}:` : "-"}${after(child, indent, inMap)}`,
      )
      .join("");
  }
  return block(root, "");
}

const DEBRIS = [
  ..." \n\t\r-:#,[]{}\"'|>?&*!\\%x",
  "  ",
  ": ",
  "- ",
  " #",
  "\n  ",
  "---",
  "...",
  "|-\n",
  ">+\n",
  "\u00A0",
  "\u2028",
  "\u0085",
];

/** A document after some slips of the hand, which mostly leave it unusual or broken. */
export function damaged(debris = DEBRIS) {
  const slip = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...debris));
  return fc.tuple(document, fc.array(slip, { minLength: 1, maxLength: 3 })).map(([{ text }, slips]) =>
    slips.reduce((result, [place, cut, added]) => {
      const at = place % result.length;
      return result.slice(0, at) + added + result.slice(at + cut);
    }, text),
  );
}
