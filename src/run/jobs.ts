import { fixText } from "../engine/fix.ts";
import type { Format } from "../engine/format.ts";
import { splicesIn, untouchedResult } from "../engine/result.ts";
import type { Result, Settings, Source } from "../engine/types.ts";
import { positionsIn } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import { type Input, notText } from "./input.ts";

/** Files that are fixed and written as one: most often a single file. */
export interface Job {
  readonly inputs: readonly Input[];
  /** Each result's `file` is an input's `name`. */
  fix(settings: Settings): Result[];
}

/** `file` is the name that the results carry. */
export function jobFor(input: Input, format: Format | undefined, file = input.name): Job {
  const { decoded } = input;
  return {
    inputs: [input],
    fix: (settings) => [decoded ? fixFile({ text: decoded.text, file, format }, settings) : notText(input)],
  };
}

const ENDS_BLOCK =
  "A substituted value has a line that would end this heredoc or code block, so the file is left as it is. Give the block another delimiter.";

/** As `fixText`, but a value that would break out of the block around its YAML is refused. */
export function fixFile(source: Source, settings: Settings): Result {
  const result = fixText(source, settings);
  const { file, text, format } = source;
  const substituted = format?.findYaml && result.changes.find((change) => change.substituted);
  if (!substituted) return result;
  const outsideYaml = (whole: string) => {
    const regions = format.findYaml?.(whole, settings.cluster).regions ?? [];
    return applySplices(
      whole,
      regions.map(({ start, end }) => ({ start, end, text: "" })),
    );
  };
  if (outsideYaml(result.text) === outsideYaml(text)) return result;
  const multiline = splicesIn(result.changes).find((splice) => splice.text.includes("\n"));
  const position = positionsIn(text)(multiline?.start ?? 0);
  const finding = { file, ...position, transform: "syntax", check: "syntax/invalid-yaml", message: ENDS_BLOCK };
  return { ...untouchedResult(file, text), findings: [{ ...finding, severity: "error", fix: null, applied: false }] };
}
