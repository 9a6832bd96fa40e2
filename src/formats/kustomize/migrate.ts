// Fixes a Kustomize tree. An object and all that aims at it move together, or the object stays and a finding says why.
import type { ObjectFacts, Restriction, Result, Settings } from "../../engine/types.ts";
import type { Resource, Value } from "../../plugin/index.ts";
import { equal, stringAt } from "../../yaml/values.ts";
import { replay, type Trace, traceAll, unseenIn } from "./build.ts";
import { Draft } from "./draft.ts";
import { adjustments } from "./follow.ts";
import type { Kustomization, Piece } from "./model.ts";
import { createPreview, type Preview } from "./preview.ts";
import { type Fault, faultOf, piecesIn } from "./verify.ts";
import { addWarnings } from "./warnings.ts";

export interface Tree {
  readonly kustomizations: readonly Kustomization[];
  /** The files that may change. */
  readonly texts: ReadonlyMap<string, string>;
  /** Overlays that were not given may include this kustomization. */
  mayHaveOthers(kustomization: Kustomization): boolean;
}

const LEVELS: readonly (Fault["level"] | undefined)[] = [undefined, "differs", "refused", "breaks"];
const rankOf = (fault: Fault | undefined) => LEVELS.indexOf(fault?.level);

/** A manifest, with every build that it is part of. */
interface Origin {
  readonly traces: Trace[];
  /** The builds that its fix can be made to suit. The first one is in use. */
  candidates: Trace[];
  readonly tried: Map<Trace, number>;
}

export function migrateTree(tree: Tree, settings: Settings): Result[] {
  // What moves where is decided without the variables, so that no value of theirs is copied into a patch.
  const plain = { ...settings, variables: undefined };
  const plan = new Plan(tree, createPreview(plain));
  let draft = plan.draft(plain);
  while (plan.revise(draft)) draft = plan.draft(plain);
  const final = settings.variables ? plan.draft(settings, draft) : draft;
  if (settings.transforms.some(({ name }) => name === "removed-api"))
    addWarnings({
      draft: final,
      content: draft.content,
      tree,
      traces: plan.traces,
      preview: plan.preview,
      cluster: settings.cluster,
    });
  return final.all;
}

class Plan {
  readonly traces: Trace[];
  private readonly origins = new Map<Piece, Origin>();
  private readonly patches = new Set<Piece>();
  private readonly limits = new Map<Piece, Restriction>();

  constructor(
    private readonly tree: Tree,
    readonly preview: Preview,
  ) {
    this.traces = traceAll(tree.kustomizations);
    for (const trace of this.traces) {
      const origin: Origin = this.origins.get(trace.origin) ?? { traces: [], candidates: [], tried: new Map() };
      this.origins.set(trace.origin, origin);
      origin.traces.push(trace);
      const isNew = trace.leaf && trace.value && !origin.candidates.some(({ value }) => equal(value, trace.value));
      if (isNew) origin.candidates.push(trace);
    }
    const reached = new Set(this.traces.flatMap(piecesIn));
    for (const kustomization of tree.kustomizations) {
      const unseen = unseenIn(kustomization);
      for (const action of kustomization.actions) {
        if (action.type !== "merge") continue;
        this.patches.add(action.patch);
        const where = unseen ? `it comes from ${unseen}` : "it is in none of these files";
        const reason = `this patch has to move together with its object, and ${where}: change the patch when the object changes`;
        if (!reached.has(action.patch)) this.limits.set(action.patch, { to: "none", reason });
      }
    }
  }

  draft(settings: Settings, model?: Draft): Draft {
    const objects = [...this.origins.keys(), ...this.patches];
    const draft = new Draft(this.tree.texts, objects, (piece, resource) => this.factsOf(piece, resource), settings);
    draft.complete(adjustments(this.traces, (model ?? draft).content, this.preview));
    return draft;
  }

  /** Whether the draft had a fault, which the next one avoids. Limits only ever tighten, so this comes to an end. */
  revise({ content }: Draft): boolean {
    let revised = false;
    for (const [piece, origin] of this.origins) {
      const faults = origin.traces.map((trace) => ({ trace, fault: faultOf(trace, content, this.preview) }));
      // What counts is what is deployed: a base has only to keep building.
      const [worst] = faults
        .filter(({ trace, fault }) => fault && (trace.leaf || fault.level === "breaks"))
        .sort((a, b) => rankOf(b.fault) - rankOf(a.fault));
      if (!worst?.fault) continue;
      if (this.tryAnother(origin, worst.fault)) {
        revised = true;
        continue;
      }
      const limit = this.limitFor(worst.fault, worst.trace);
      const changed = new Set(piecesIn(worst.trace).filter((each) => !equal(content(each), each.value)));
      const sharing = () => this.traces.filter((trace) => piecesIn(trace).some((each) => changed.has(each)));
      const hasTightened = this.tighten([piece, ...origin.traces.flatMap(piecesIn)], limit);
      // With the object held back, what still goes wrong comes from a piece that changed for another object's sake.
      const isHeld = equal(content(piece), piece.value);
      if (hasTightened || (isHeld && this.tighten(sharing().flatMap(piecesIn), limit))) revised = true;
    }
    return revised;
  }

  private tryAnother(origin: Origin, fault: Fault): boolean {
    const { candidates, tried } = origin;
    const [current] = candidates;
    if (!current || tried.has(current) || candidates.length === 1) return false;
    tried.set(current, rankOf(fault));
    origin.candidates = candidates.toSorted((a, b) => (tried.get(a) ?? -1) - (tried.get(b) ?? -1));
    return true;
  }

  private limitFor({ level, cause }: Fault, trace: Trace): Restriction {
    const missing = piecesIn(trace).find(({ file }) => !this.tree.texts.has(file));
    const remedy = missing
      ? `run on the whole tree, with ${missing.file}`
      : "change the object and its patches together by hand";
    if (level === "differs") return { to: "unsafe", reason: `${cause}: compare the builds before and after` };
    return { to: "none", reason: `it stays as it is, since ${cause}: ${remedy}` };
  }

  private tighten(pieces: readonly Piece[], limit: Restriction): boolean {
    const looser = pieces.filter((piece) => {
      const known = this.limits.get(piece)?.to;
      return (this.origins.has(piece) || this.patches.has(piece)) && known !== "none" && known !== limit.to;
    });
    for (const piece of looser) this.limits.set(piece, limit);
    return looser.length > 0;
  }

  private factsOf(piece: Piece, resource: Resource): ObjectFacts {
    const restrict = () => this.limits.get(piece);
    if (this.patches.has(piece)) return { partial: true, restrict };
    const trace = this.origins.get(piece)?.candidates[0];
    return { restrict, built: trace && this.builtOf(trace, resource) };
  }

  /** The built object has to keep step with the fixes that the manifest has had so far. */
  private builtOf(trace: Trace, resource: Resource): Value | undefined {
    if (trace.steps.length === 0) return undefined;
    if (resource.apiVersion !== stringAt(trace.origin.value, "apiVersion"))
      return this.preview(trace.value as Value).value;
    return replay(trace, (piece) => (piece === trace.origin ? (resource.value as Value) : piece.value)).value;
  }
}
