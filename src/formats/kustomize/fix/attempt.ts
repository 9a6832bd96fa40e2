// One attempt at a tree's files. The manifests and patches are fixed, then all that aims at them is adjusted, and then
// the kustomizations themselves are fixed.

import { fixText } from "../../../engine/fix.ts";
import type { Restriction, Result, Settings, Source, TracedFinding } from "../../../engine/types.ts";
import type { Edit, Value } from "../../../plugin/index.ts";
import { remembered } from "../../../text/remembered.ts";
import { equal, get } from "../../../yaml/values.ts";
import { nameOf } from "../build/objects.ts";
import { documentsIn, idOf, objectsIn, type Snippet } from "../read/snippets.ts";
import { adjusted, type FileWork } from "./adjust.ts";
import type { Baseline } from "./baseline.ts";
import { chained } from "./chained.ts";
import { deprecatedFieldFacts } from "./deprecated-fields.ts";
import { type Adjustment, adjustments } from "./follow.ts";

/** Limits the fixes of one check in a manifest, a patch or a kustomization. */
export type Restrict = (id: string, check: string) => Restriction | undefined;

/** What became of the manifest at some id. */
export interface Outcome {
  /** Undefined if it was removed. */
  readonly manifest: Snippet | undefined;
  readonly added: readonly Snippet[];
  /** The check that added or removed whole objects. */
  readonly check?: string | undefined;
}

export class Attempt {
  readonly results = new Map<string, Result>();
  /** For each manifest of a file that changed, by id. */
  readonly outcomes = new Map<string, Outcome>();
  readonly adjustments: readonly Adjustment[];
  /** The findings whose fixes were applied, by the id of their manifest, patch or kustomization. */
  readonly applied = new Map<string, TracedFinding[]>();
  /** The ids of the objects whose move to another version is unsafe, and was not made. */
  readonly unsafeMoves = new Set<string>();
  /** The edits that would add or remove whole objects, by id and check. */
  private readonly objectEdits = new Map<string, Map<string, readonly Edit[]>>();

  /** `follow` gives the adjustments, once the manifests and patches are fixed. */
  constructor(
    private readonly baseline: Baseline,
    private readonly restrict: Restrict,
    private readonly settings: Settings,
    follow: (attempt: Attempt) => readonly Adjustment[],
  ) {
    const { tree, kustomizations } = baseline;
    const roots = new Map(kustomizations.map(({ file, root }) => [file, root]));
    for (const [file, text] of tree.texts) if (!roots.has(file)) this.results.set(file, this.fix({ file, text }));
    this.matchManifests();
    this.adjustments = follow(this);

    const first = new Map<string, Result>();
    const fixInline = (file: string, text: string) => this.fix({ file, text }, { ...settings, variables: undefined });
    for (const [file, work] of this.workByFile()) {
      const text = tree.texts.get(file);
      if (text !== undefined) first.set(file, adjusted(file, text, work, fixInline, settings));
    }
    const facts = deprecatedFieldFacts(baseline, changedTexts([...this.results.values(), ...first.values()]));
    for (const [file, original] of tree.texts) {
      const [root, earlier] = [roots.get(file), first.get(file)];
      if (!root && !earlier) continue;
      const config: Source["config"] = root && {
        role: "kustomization",
        facts: facts.get(file),
        restrict: (_, check) => this.restrictionOn(file, idOf(root), check),
      };
      const result = this.fix({ file, text: earlier?.text ?? original, config }, settings, root && idOf(root));
      this.results.set(file, earlier ? chained(earlier, result) : result);
    }
  }

  /** The edits that keep targets, JSON patches and field paths aimed at the manifests that it has fixed. */
  adjustmentsForFixes(): Adjustment[] {
    const { baseline, outcomes } = this;
    const changed = [...outcomes].flatMap(([id, { manifest }]): [string, Value][] =>
      manifest && !equal(manifest.value, baseline.manifests.get(id)?.value) ? [[id, manifest.value]] : [],
    );
    return adjustments(baseline, new Map(changed));
  }

  /** The check that moved a manifest to another version, or else the first that changed it. */
  checkOf(id: string): string | undefined {
    const findings = this.applied.get(id) ?? [];
    return (findings.find(({ movesTo }) => movesTo) ?? findings[0])?.check;
  }

  private fix(source: Source, settings = this.settings, ownId?: string): Result {
    const facts: Source["facts"] = (resource, id) =>
      Object.assign(this.baseline.factsOf(id, resource), {
        restrict: (edits: readonly Edit[], check: string) => {
          const whole = edits.filter(({ op }) => op.endsWith("Object"));
          if (whole.length > 0) remembered(this.objectEdits, id, () => new Map()).set(check, whole);
          const onAdding = whole.length > 0 ? this.baseline.restrictionOnAdding(id) : undefined;
          return this.restrictionOn(source.file, id, check) ?? onAdding;
        },
      });
    const result = fixText({ ...source, facts }, settings);
    for (const finding of result.findings) {
      const id = ownId ?? finding.objectId;
      if (id && finding.movesTo && finding.fix === "unsafe" && !finding.applied) this.unsafeMoves.add(id);
      if (finding.applied && id) remembered(this.applied, id, () => []).push(finding);
    }
    return result;
  }

  private restrictionOn(file: string, id: string, check: string): Restriction | undefined {
    const own = this.restrict(id, check);
    return own?.to === "none" ? own : (this.baseline.restrictionOnFile(file) ?? own);
  }

  private workByFile(): Map<string, FileWork> {
    const work = new Map<string, FileWork>();
    const of = ({ file }: Snippet) => remembered(work, file, () => ({ adjustments: [], inlinePatches: [] }));
    for (const adjustment of this.adjustments) {
      const check = adjustment.check ?? this.checkOf(adjustment.causes[0] ?? "");
      if (check) of(adjustment.snippet).adjustments.push({ ...adjustment, check });
    }
    for (const patch of this.baseline.patches.values())
      if (patch.locations.length > 1) of(patch).inlinePatches.push(patch);
    return work;
  }

  /** A fix may rename an object, and one that adds or removes an object shifts the ids of those after it. */
  private matchManifests(): void {
    const byFile = new Map<string, [string, Snippet][]>();
    for (const entry of this.baseline.manifests) {
      const { file } = entry[1];
      if (this.results.get(file)?.changes.length) remembered(byFile, file, () => []).push(entry);
    }
    for (const [file, manifests] of byFile) {
      const left = documentsIn(this.results.get(file)?.text ?? "", file)?.flatMap(objectsIn) ?? [];
      const take = (object: Value | undefined) => {
        const wanted = nameOf(object);
        const index = left.findLastIndex(({ value }) => equal({ ...nameOf(value) }, { ...wanted }));
        return index < 0 ? [] : left.splice(index, 1);
      };
      const wholes = manifests.map(([id]) => {
        const made = [...(this.objectEdits.get(id) ?? [])].filter(([check]) =>
          this.applied.get(id)?.some((each) => each.check === check),
        );
        const edits = made.flatMap(([, some]) => some);
        const values = edits.flatMap((edit) => ("value" in edit ? addedValues(edit.value as Value) : []));
        return {
          id,
          check: made[0]?.[0],
          added: values.flatMap(take),
          isRemoved: edits.some(({ op }) => op === "removeObject"),
        };
      });
      let index = 0;
      for (const { id, check, added, isRemoved } of wholes)
        this.outcomes.set(id, { manifest: isRemoved ? undefined : left[index++], added, check });
    }
  }
}

export function changedTexts(results: Iterable<Result>): Map<string, string> {
  return new Map([...results].flatMap(({ file, text, changes }) => (changes.length > 0 ? [[file, text]] : [])));
}

function addedValues(value: Value): Value[] {
  const values =
    typeof value === "string" ? (documentsIn(value, "")?.map((document) => document.value) ?? []) : [value];
  return values.filter((each) => get(each, "kind"));
}
