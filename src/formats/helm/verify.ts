// Checks the safe fixes of a template, by comparing what it renders before and after them.

import type { Result, Settings } from "../../engine/types.ts";
import type { Path, Value } from "../../plugin/index.ts";
import { hasMask } from "../../template/masks.ts";
import { maskPlaceholders } from "../../template/placeholders.ts";
import { remembered } from "../../text/remembered.ts";
import { ReadError } from "../../yaml/errors.ts";
import { splitDocuments } from "../../yaml/read/split.ts";
import { readVariants } from "../../yaml/read/variants.ts";
import { childOf, spellPath, stringAt } from "../../yaml/values.ts";
import type { Scenario } from "./capabilities.ts";
import type { Installs } from "./installs.ts";
import { type Rendering, render } from "./render.ts";
import { fixRendered } from "./rendered-faults.ts";

const KIND = /(?<=^kind:\s*["']?)\w+/gm;

interface Mismatch {
  /** Undefined for every object of the template. */
  readonly kind: string | undefined;
  readonly reason: string;
}

const WHERE: Partial<Record<Scenario, string>> = { vendor: "on EKS and GKE, ", offline: "under helm template, " };

export class Verifier {
  private readonly before = new Map<Scenario, Rendering[]>();

  constructor(
    private readonly installs: Installs,
    private readonly writable: ReadonlySet<string>,
    private readonly settings: Settings,
  ) {}

  /** `installed` is what the fixed chart renders on the target. Elsewhere it may take other branches. */
  *mismatches(results: readonly Result[], fixed: Installs, installed: readonly Rendering[]) {
    const safe = results.filter(hasOnlySafeFixes);
    if (safe.length === 0) return;
    for (const scenario of fixed.readsCluster ? (["install", "vendor", "offline"] as const) : (["install"] as const)) {
      const before = remembered(this.before, scenario, () => this.render(this.installs, scenario));
      const after = scenario === "install" ? installed : this.render(fixed, scenario);
      for (const [index, old] of before.entries()) {
        const fresh = after.length === before.length ? after[index] : undefined;
        // It renders as on the target, where it has been compared.
        const isSeen =
          scenario !== "install" &&
          old.text === this.before.get("install")?.[index]?.text &&
          fresh?.text === installed[index]?.text;
        // It also holds text from a file with an unsafe fix, which may account for any difference.
        const isMixed = results.some(
          (result) => !safe.includes(result) && result.changes.length > 0 && old.quotes(result.file),
        );
        for (const result of isSeen || isMixed ? [] : safe.filter(({ file }) => old.quotes(file))) {
          for (const { kind, reason } of mismatches(old, fresh, result, this.settings))
            yield { file: result.file, kind, reason: (WHERE[scenario] ?? "") + reason };
        }
      }
    }
  }

  private render({ main }: Installs, scenario: Scenario): Rendering[] {
    return render(main, this.settings.cluster, (file) => this.writable.has(file), scenario);
  }
}

/** Substitution and an unsafe fix may change what is rendered. */
function hasOnlySafeFixes({ findings, changes }: Result): boolean {
  const applied = findings.filter(({ applied }) => applied);
  return (
    applied.length > 0 && applied.every(({ fix }) => fix === "safe") && !changes.some(({ substituted }) => substituted)
  );
}

/** The fixed template must render what fixing the old rendering gives, with nothing left of what was fixed. */
function mismatches(
  before: Rendering,
  after: Rendering | undefined,
  { findings }: Result,
  settings: Settings,
): Mismatch[] {
  if (!after) return [{ kind: undefined, reason: "Helm could no longer parse the template" }];
  const expected = fixRendered(before, settings, { unsafe: true });
  const actual = fixRendered(after, settings, { unsafe: true });
  // An object that a fix adds is a template of its own, which no fix of a rendering gives.
  const kinds = new Set(before.text.match(KIND));
  const [wanted, rendered] = [expected, actual].map(({ text }) => objectsIn(text, kinds));
  if (!wanted) return [];
  if (!rendered) return [{ kind: undefined, reason: "the template would no longer render valid YAML" }];

  if (wanted.length !== rendered.length)
    return [{ kind: undefined, reason: "the template would render other objects than it does now" }];

  const moved = new Set(
    findings.filter(({ applied, movesTo }) => applied && movesTo).map(({ transform }) => transform),
  );
  const isOpen = (transform: string) =>
    findings.some((each) => each.transform === transform && each.severity === "error" && !each.applied);
  const unfinished = actual.findings
    .filter(({ severity, transform }) => severity === "error" && moved.has(transform) && !isOpen(transform))
    .map(({ object }) => ({
      kind: object?.split("/")[0],
      reason: "a helper or a value supplies fields that keep their old form, so migrate those by hand",
    }));
  const different = wanted.flatMap((object, index) => {
    const path = knownDifference(object, rendered[index], []);
    const reason =
      path && `the chart would render ${spellPath(path)} differently with its default values, so check that by hand`;
    return reason ? { kind: stringAt(object, "kind"), reason } : [];
  });
  return [...unfinished, ...different];
}

function objectsIn(text: string, kinds: ReadonlySet<string>): Value[] | undefined {
  try {
    return [...splitDocuments(text)]
      .map(({ start, end }) => `${text.slice(start, end)}\n`)
      .filter((document) => document.match(KIND)?.some((kind) => kinds.has(kind)))
      .map((document) => readVariants(maskPlaceholders(document, "plain")).documents[0]?.value ?? null);
  } catch (error) {
    if (error instanceof ReadError) return undefined;
    throw error;
  }
}

/** What is not known on either side counts as the same. */
function knownDifference(left: Value | undefined, right: Value | undefined, path: Path): Path | undefined {
  const isUnknown = (value: unknown) => typeof value === "string" && hasMask(value);
  if (isUnknown(left) || isUnknown(right)) return undefined;
  if (typeof left !== "object" || typeof right !== "object" || !left || !right)
    return (left ?? null) === (right ?? null) ? undefined : path;
  const keys = [...new Set([...Object.keys(left), ...Object.keys(right)])];
  if (keys.some(isUnknown)) return undefined;
  for (const key of keys) {
    const step = Array.isArray(left) ? Number(key) : key;
    const found = knownDifference(childOf(left, step), childOf(right, step), [...path, step]);
    if (found) return found;
  }
  return undefined;
}
