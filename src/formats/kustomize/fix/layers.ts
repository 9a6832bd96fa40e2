// Keeps what each kustomization of a tree accumulates, so that one can be rewritten on trial without building all again.
import { equal } from "../../../yaml/values.ts";
import { type Accumulation, accumulate, NOTHING } from "../build/accumulate.ts";
import { finisher } from "../build/finish.ts";
import { basesOf, visitTree } from "../build/index.ts";
import { type BuiltObject, stepsOf } from "../build/objects.ts";
import type { Kustomization } from "../model.ts";

export class Layers {
  /** Bases come first. */
  private readonly accumulations = new Map<Kustomization, Accumulation>();

  constructor(kustomizations: readonly Kustomization[]) {
    visitTree(kustomizations, (kustomization, accumulation) => this.accumulations.set(kustomization, accumulation));
  }

  /** A component has none, since its objects depend on what includes it. */
  accumulationOf(kustomization: Kustomization): Accumulation | undefined {
    return kustomization.isComponent ? undefined : this.accumulations.get(kustomization);
  }

  /** All that include it, however indirectly. Bases come first. */
  overlaysOf(kustomization: Kustomization): Kustomization[] {
    const reached = new Set([kustomization]);
    for (const each of this.accumulations.keys())
      if (basesOf(each).some((base) => reached.has(base))) reached.add(each);
    return [...reached].slice(1);
  }

  /** Whether the model knows all its objects, up to the steps that come at the end of a build. */
  isFullyModelled(kustomization: Kustomization): boolean {
    const { unseen, objects } = this.accumulationOf(kustomization) ?? {};
    return !!objects && !unseen && !objects.some((object) => object.unmodelled || hasFailed(object));
  }

  /** Something in its finished build that the model does not cover. */
  gapIn(kustomization: Kustomization): string | undefined {
    const accumulation = this.accumulations.get(kustomization) ?? NOTHING;
    const objects = finished(kustomization, accumulation);
    const failure = objects.some(hasFailed) ? `the build of ${kustomization.file}, which seems to fail` : undefined;
    return accumulation.unseen?.description ?? objects.find(({ unmodelled }) => unmodelled)?.unmodelled ?? failure;
  }

  /** With `variant` in place of `original`, the first among it and its `overlays` whose build changes. */
  firstToDiffer(
    original: Kustomization,
    variant: Kustomization,
    overlays: readonly Kustomization[] = [],
  ): Kustomization | undefined {
    const tried = new Map<Kustomization, Accumulation>();
    const baseOf = (base: Kustomization) => tried.get(base) ?? this.accumulations.get(base) ?? NOTHING;
    return [original, ...overlays].find((each) => {
      const before = finished(each, baseOf(each));
      tried.set(each, accumulate(each === original ? variant : each, baseOf));
      const after = finished(each, baseOf(each));
      return before.some((object, index) => {
        const other = after[index];
        return (
          !other || hasFailed(other) || other.unmodelled !== object.unmodelled || !equal(object.value, other.value)
        );
      });
    });
  }
}

function finished(kustomization: Kustomization, accumulation: Accumulation): BuiltObject[] {
  return accumulation.objects.map(finisher(kustomization, accumulation));
}

function hasFailed(object: BuiltObject): boolean {
  return stepsOf(object).some(({ outcome }) => outcome === "failed");
}
