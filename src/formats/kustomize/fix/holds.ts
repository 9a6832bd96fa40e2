// Finds out which fixes cause a fault, by trying the tree without them, and holds those back.
import type { Restriction } from "../../../engine/types.ts";
import { isLive, type LiveObject, type Step, stepsOf } from "../build/objects.ts";
import { idOf, type Snippet } from "../read/snippets.ts";
import type { Attempt } from "./attempt.ts";
import type { Baseline } from "./baseline.ts";
import { type Fault, LEVELS } from "./compare.ts";

/** A manifest's fix is made to suit one of its builds. This many are tried before the fix is held back. */
const MAX_FITTINGS = 3;
const ON_TRIAL: Restriction = { to: "none", reason: "it is being tried without this fix" };

/** The search for the cause of one manifest's fault. */
interface Search {
  readonly fault: Fault;
  /** The ids of all that goes into the object. */
  readonly sources: readonly string[];
  /** The checks that fixed any of them. The first is on trial. */
  readonly suspects: string[];
  readonly cleared: string[];
}

export class Holds {
  /** Until this is off, a fix that is held as unsafe is left out even with `--unsafe`, so that its fault goes away. */
  withholdsUnsafe = true;
  /** By id and check. They only ever tighten, so the search comes to an end. */
  private readonly held = new Map<string, Restriction>();
  private readonly searches = new Map<string, Search>();
  private onTrial = new Set<string>();
  private readonly fittings = new Map<string, Map<LiveObject, number>>();

  constructor(private readonly baseline: Baseline) {}

  get hasUnsafe(): boolean {
    return [...this.held.values()].some(({ to }) => to === "unsafe");
  }

  restriction(id: string, check: string, unsafeRun: boolean): Restriction | undefined {
    const key = `${id} ${check}`;
    if (this.onTrial.has(key)) return ON_TRIAL;
    const [always, found] = [this.baseline.restrictions.get(id), this.held.get(key)];
    if (always?.to === "none" || !found) return always;
    return unsafeRun && this.withholdsUnsafe ? { ...found, to: "none" } : found;
  }

  /** Takes in the faults of an attempt, and tells whether another attempt is needed. */
  revise(faults: readonly Fault[], attempt: Attempt): boolean {
    const worst = new Map<string, Fault>();
    for (const fault of faults) {
      const id = idOf(fault.pair.before.origin);
      if (rankOf(fault) > rankOf(worst.get(id))) worst.set(id, fault);
    }
    const wasSearching = this.searches.size > 0;
    let hasSettled = false;
    // A fault that appears during a trial may come from the trial, so it waits.
    if (wasSearching) for (const [id, search] of this.searches) this.judge(id, search, worst.get(id));
    else {
      for (const [id, fault] of worst)
        hasSettled = this.refit(id, fault) || this.begin(id, fault, attempt) || hasSettled;
      // What was settled may end another fault too, and the first suspect of that would get the blame.
      if (hasSettled) this.searches.clear();
    }
    this.onTrial = new Set(
      [...this.searches.values()].flatMap(({ sources, suspects }) => sources.map((id) => `${id} ${suspects[0]}`)),
    );
    return wasSearching || hasSettled || this.searches.size > 0;
  }

  /** A fix that suits the build with the fault may suit the others too. In the end, the best of those tried is kept. */
  private refit(id: string, fault: Fault): boolean {
    const { suited } = this.baseline;
    const { before } = fault.pair;
    const current = suited.get(id);
    const tried = this.fittings.get(id) ?? new Map<LiveObject, number>();
    if (!current || tried.has(current)) return false;
    this.fittings.set(id, tried.set(current, rankOf(fault)));
    const isNew = isLive(before) && !tried.has(before) && tried.size < MAX_FITTINGS;
    const [best = current] = [...tried].sort(([, a], [, b]) => a - b)[0] ?? [];
    suited.set(id, isNew ? before : best);
    return suited.get(id) !== current;
  }

  /** Holds back the only suspect, and tells whether that is new. With more suspects, it starts a search. */
  private begin(id: string, found: Fault, attempt: Attempt): boolean {
    const own = this.sourcesOf(found, attempt);
    // No fault is let through: if nothing that goes into the object was fixed, every fix of the tree is a suspect.
    const sources = own.some((source) => attempt.applied.has(source)) ? own : [...attempt.applied.keys()];
    // Where a patch only waits for --unsafe, its object can wait with it.
    const waits = this.withholdsUnsafe && sources.some((source) => attempt.unsafeMoves.has(source));
    const fault: Fault = waits ? { ...found, level: "differs", waits } : found;
    const findings = sources.flatMap((source) => attempt.applied.get(source) ?? []);
    // A move to another version is the fix most worth keeping, so it is suspected last.
    const movers = findings.flatMap(({ check, movesTo }) => (movesTo ? [check] : []));
    const suspects = [
      ...new Set([...findings.map(({ check }) => check).filter((check) => !movers.includes(check)), ...movers]),
    ];
    if (suspects.length < 2) return this.hold(fault, sources, suspects);
    // Two searches that try the same manifest would each take the other's effect for their own.
    const fixed = sources.filter((source) => attempt.applied.has(source) && this.baseline.manifests.has(source));
    const overlaps = [...this.searches.values()].some((other) => fixed.some((each) => other.sources.includes(each)));
    if (!overlaps) this.searches.set(id, { fault, sources, suspects, cleared: [] });
    return false;
  }

  /** A suspect is guilty if the fault is gone without it, or is another fault. */
  private judge(id: string, search: Search, now: Fault | undefined): void {
    const { fault, sources, suspects, cleared } = search;
    const tried = suspects.splice(0, 1);
    const isGuilty = now?.cause !== fault.cause;
    cleared.push(...tried);
    if (!isGuilty && suspects.length > 0) return;
    this.hold(fault, sources, isGuilty ? tried : cleared);
    this.searches.delete(id);
  }

  private hold(fault: Fault, sources: readonly string[], checks: readonly string[]): boolean {
    const restriction = this.restrictionFor(fault);
    const keys = sources.flatMap((id) => checks.map((check) => `${id} ${check}`));
    const looser = keys.filter((key) => !["none", restriction.to].includes(this.held.get(key)?.to ?? ""));
    for (const key of looser) this.held.set(key, restriction);
    return looser.length > 0;
  }

  private restrictionFor({ level, cause, pair, waits }: Fault): Restriction {
    const missing = snippetsOf(pair.before.origin, stepsOf(pair.before)).find(
      ({ file }) => !this.baseline.tree.texts.has(file),
    );
    if (waits)
      return { to: "unsafe", reason: "an object and its patches move together, and one of those moves is unsafe" };
    if (level === "base")
      return {
        to: "unsafe",
        reason: `with this fix, ${cause}. It suits the overlays: apply it if that base is never deployed without one`,
      };
    if (level === "differs")
      return {
        to: "unsafe",
        reason: `with this fix, ${cause}. Compare the output of kustomize build before and after`,
      };
    const remedy = missing
      ? `Run manifix on the whole tree, with ${missing.file}`
      : "Change the object and its overlays together by hand";
    return { to: "none", reason: `it is not fixed, because ${cause}. ${remedy}` };
  }

  private sourcesOf(
    { pair: { before, after, oldBuild } }: Fault,
    { adjustments, outcomes, applied }: Attempt,
  ): string[] {
    // What it is made of in its other builds has to stay with it too.
    const snippets = snippetsOf(before.origin, this.baseline.stepsById.get(idOf(before.origin)) ?? stepsOf(before));
    const own = new Set(snippets.map(idOf));
    const formerIds = new Map([...outcomes].map(([id, { manifest }]) => [manifest && idOf(manifest), id]));
    const readNow = (after ? stepsOf(after) : []).flatMap(({ reads }) =>
      reads.map((read) => formerIds.get(idOf(read)) ?? idOf(read)),
    );
    const files = new Set([oldBuild.kustomization.file, ...snippets.map(({ file }) => file)]);
    const roots = this.baseline.kustomizations.flatMap(({ file, root }) => (files.has(file) ? [idOf(root)] : []));
    // What aims at this object may have been adjusted for the sake of another.
    const others = adjustments.flatMap(({ snippet, causes }) =>
      own.has(idOf(snippet)) && !causes.includes(idOf(before.origin)) ? causes : [],
    );
    const embedded = [...(before.isGenerated ? applied : [])].flatMap(([id, [finding]]) =>
      finding && this.baseline.restrictionOnFile(finding.file) ? [id] : [],
    );
    return [...new Set([...own, ...readNow, ...others, ...roots, ...embedded])];
  }
}

function rankOf(fault: Fault | undefined): number {
  return fault ? LEVELS.indexOf(fault.level) : -1;
}

/** All that goes into an object. */
function snippetsOf(origin: Snippet, steps: readonly Step[]): Snippet[] {
  const written = steps.flatMap(({ action, reads }): (Snippet | undefined)[] => {
    if (action?.type === "setter") return [action.setting];
    if (action?.type === "reference") return [action.target, action.fields, ...reads];
    return action?.type === "merge" || action?.type === "json" ? [action.patch, action.target] : [...reads];
  });
  return [origin, ...written.filter((snippet) => snippet !== undefined)];
}
