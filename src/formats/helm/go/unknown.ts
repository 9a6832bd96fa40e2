// Computes with values that may be one of several.
import { type GoValue, type Origin, Text, Unknown } from "./values.ts";

export const MAX_OPTIONS = 16;

/** Told of the strings that are lost from sight when there are too many options to keep. */
type OnLoss = ((origins: readonly Origin[]) => void) | undefined;

/** Applies a function to each combination of its operands' options. With `takesHoles` it also gets unknown operands. */
export function combine(
  operands: readonly GoValue[],
  compute: (operands: GoValue[]) => GoValue,
  takesHoles: boolean,
  onLoss?: OnLoss,
): GoValue {
  const unknowns = operands.filter((operand) => operand instanceof Unknown);
  const [first] = unknowns;
  if (!first) return attempt(compute, [...operands]);
  const blank = unknowns.find(({ options }) => !options);
  const count = unknowns.reduce((product, { options }) => product * (options?.length ?? 1), 1);
  if (count > MAX_OPTIONS || (blank && !takesHoles)) {
    lose(operands, onLoss);
    const lines = unknowns.some((each) => each.lines);
    return new Unknown((blank ?? first).cause, undefined, false, lines);
  }
  let combinations: GoValue[][] = [[]];
  for (const operand of operands) {
    const options = (operand instanceof Unknown && operand.options) || [operand];
    if (options.length === 1) for (const combination of combinations) combination.push(options[0] as GoValue);
    else combinations = combinations.flatMap((combination) => options.map((option) => [...combination, option]));
  }
  const results = combinations.map((combination) => attempt(compute, combination));
  const isOpen = unknowns.some(({ open }) => open);
  return either(results, first.cause, onLoss, isOpen);
}

/** A value that is one of some values. */
export function either(values: readonly GoValue[], cause: string, onLoss?: OnLoss, isOpen = false): GoValue {
  const distinct = new Map<unknown, GoValue>();
  let open = isOpen;
  for (const value of values) {
    if (value instanceof Unknown) open ||= value.open;
    for (const option of (value instanceof Unknown && value.options) || [value]) {
      const key = option instanceof Text ? option.value : option;
      const twin = distinct.get(key);
      distinct.set(key, twin instanceof Text && option instanceof Text ? merged(twin, option) : (twin ?? option));
    }
  }
  const options = [...distinct.values()];
  const blank = options.find((option) => option instanceof Unknown);
  if (blank || options.length > MAX_OPTIONS) {
    lose(options, onLoss);
    const lines = options.some((each) =>
      each instanceof Unknown ? each.lines : each instanceof Text && each.value.includes("\n"),
    );
    return new Unknown(blank?.cause ?? cause, undefined, false, lines);
  }
  return options.length === 1 && !open ? (options[0] as GoValue) : new Unknown(cause, options, open);
}

/** The same text may be written in several places. */
function merged(first: Text, second: Text): Text {
  const { origins } = first;
  const more = second.origins.filter((origin) => !origins.includes(origin));
  return more.length === 0 ? first : new Text([...first.segments, { text: "", origins: more }]);
}

function attempt(compute: (operands: GoValue[]) => GoValue, operands: GoValue[]): GoValue {
  try {
    return compute(operands);
  } catch (thrown) {
    if (thrown instanceof Unknown) return thrown;
    // A map that holds itself has no end.
    if (thrown instanceof RangeError) return new Unknown("a value without end");
    throw thrown;
  }
}

function lose(values: readonly GoValue[], onLoss: OnLoss): void {
  if (!onLoss) return;
  for (const value of values) {
    if (value instanceof Text) onLoss(value.origins);
    else if (value instanceof Unknown) lose(value.options ?? [], onLoss);
  }
}
