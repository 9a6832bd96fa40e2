// A tree as it is before any fix: its builds, and what they say about each manifest and patch.
import type { ObjectFacts, Restriction } from "../../../engine/types.ts";
import type { Resource, Value } from "../../../plugin/index.ts";
import { stringAt } from "../../../yaml/values.ts";
import { type Build, buildTree } from "../build/index.ts";
import { type BuiltObject, isLive, type LiveObject, rebuilt, type Step } from "../build/objects.ts";
import { includedBy, type Kustomization, type Tree } from "../model.ts";
import { idOf, type Snippet } from "../read/snippets.ts";
import { type ParseCache, readKustomizations } from "../read/tree.ts";
import type { Previewer } from "./preview.ts";

export class Baseline {
  readonly kustomizations: readonly Kustomization[];
  readonly builds: readonly Build[];
  /** The manifests and the strategic-merge patches, by id. These are what the transforms fix. */
  readonly manifests = new Map<string, Snippet>();
  readonly patches = new Map<string, Snippet>();
  /** Each step of the deployed builds once, with the manifest of its object. */
  readonly steps = new Map<Step, Snippet>();
  /** The same steps, by the id of that manifest. */
  readonly stepsById = new Map<string, Step[]>();
  /** By id, the limits that hold whatever the fix. */
  readonly restrictions = new Map<string, Restriction>();
  /** By id, the deployed object that a manifest's fixes are made to suit. */
  readonly suited = new Map<string, LiveObject>();
  /** By id, the file of the kustomization that lists a manifest. */
  private readonly listers = new Map<string, string>();
  private readonly incomplete = new Set<string>();
  private readonly parsed: ParseCache = new Map();

  constructor(
    readonly tree: Tree,
    readonly preview: Previewer,
  ) {
    this.kustomizations = this.reread(new Map());
    this.builds = buildTree(this.kustomizations);
    for (const { file, resources } of this.kustomizations) {
      for (const resource of resources) {
        if ("root" in resource) continue;
        this.manifests.set(idOf(resource), resource);
        this.listers.set(idOf(resource), file);
      }
    }
    for (const build of this.builds) if (build.isLeaf) this.survey(build);
    this.restrictStrayPatches();
    this.restrictUnderUnreadable();
  }

  /** The tree's kustomizations, with these texts in place of the files. */
  reread(texts: ReadonlyMap<string, string>): Kustomization[] {
    const { folders, read, resolve } = this.tree;
    return readKustomizations(folders, (file) => texts.get(file) ?? read(file), { cache: this.parsed, resolve });
  }

  /** Whether a leaf is likely to be built only as part of something that the run has not seen. */
  isUnfinished({ isComponent, file }: Kustomization): boolean {
    return isComponent || this.tree.otherOverlays(file) === "likely";
  }

  /** An overlay that was not given may protect or delete an object, and would not do so for one that is added beside it. */
  restrictionOnAdding(id: string): Restriction | undefined {
    const file = this.listers.get(id);
    if (file === undefined || this.tree.otherOverlays(file) !== "likely") return undefined;
    const reason = `overlays of ${file} that were not given may patch this object, and would not patch a new one. Run manifix on a folder that holds them too`;
    return { to: "unsafe", reason };
  }

  factsOf(id: string, resource: Resource): ObjectFacts {
    if (this.patches.has(id)) return { partial: true };
    if (!this.manifests.has(id)) return {};
    const object = this.suited.get(id);
    const build = () => object && this.builtFrom(resource, object);
    let built: Value | undefined;
    return {
      incomplete: !object || this.incomplete.has(id),
      // Most objects have nothing to fix, and no transform asks.
      get built() {
        built ??= build();
        return built;
      },
    };
  }

  /** The built object has to keep step with the fixes that the manifest has had so far. */
  private builtFrom(resource: Resource, object: LiveObject): Value | undefined {
    const hasMoved = resource.apiVersion !== stringAt(object.origin.value, "apiVersion");
    const built = hasMoved ? this.preview(object.value).moved() : rebuilt(object, resource.value as Value);
    const isAsWritten = !hasMoved ? built === resource.value : object.value === object.origin.value;
    return isAsWritten ? undefined : built;
  }

  private survey({ kustomization, objects }: Build): void {
    const isUnfinished = this.isUnfinished(kustomization);
    for (const object of objects) {
      const id = idOf(object.origin);
      if (isLive(object) && !this.suited.has(id)) this.suited.set(id, object);
      if (isUnfinished || object.unmodelled) this.incomplete.add(id);
      if (object.unmodelled) this.restrictUnmodelled(object);
      const own = this.stepsById.get(id) ?? [];
      this.stepsById.set(id, own);
      const unseen: Step[] = [];
      for (let step = object.lastStep; step && !this.steps.has(step); step = step.previous) unseen.push(step);
      for (const step of unseen.reverse()) {
        this.steps.set(step, object.origin);
        own.push(step);
      }
    }
  }

  private restrictUnmodelled({ origin, lastStep, unmodelled }: BuiltObject): void {
    const reason = `the build depends on ${unmodelled}, which manifix cannot follow. Compare the output of kustomize build before and after`;
    const sources = [origin];
    for (let step = lastStep; step; step = step.previous)
      if (step.action?.type === "merge") sources.push(step.action.patch);
    for (const id of sources.map(idOf))
      if (!this.restrictions.has(id)) this.restrictions.set(id, { to: "unsafe", reason });
  }

  private restrictUnderUnreadable(): void {
    const overlays = new Map<Kustomization, string>();
    for (const kustomization of this.kustomizations) {
      const overlay = this.tree.unreadableOverlay(kustomization.file);
      if (overlay) overlays.set(kustomization, overlay);
    }
    for (const [kustomization, overlay] of overlays) {
      for (const base of includedBy(kustomization)) overlays.set(base, overlay);
      const reason = `${overlay} may patch this object, and cannot be read. Repair that file first`;
      for (const id of kustomization.resources.flatMap((each) => ("root" in each ? [] : [idOf(each)]))) {
        this.incomplete.add(id);
        if (!this.restrictions.has(id)) this.restrictions.set(id, { to: "unsafe", reason });
      }
    }
  }

  /** A patch whose object is not here cannot be changed together with it. */
  private restrictStrayPatches(): void {
    const reached = new Set(
      [...this.steps.keys()].flatMap(({ action }) => (action?.type === "merge" ? [idOf(action.patch)] : [])),
    );
    const unseenBy = new Map(this.builds.map(({ kustomization, unseen }) => [kustomization, unseen]));
    for (const kustomization of this.kustomizations) {
      for (const action of kustomization.actions) {
        if (action.type !== "merge") continue;
        const id = idOf(action.patch);
        this.patches.set(id, action.patch);
        if (reached.has(id)) continue;
        const unseen = unseenBy.get(kustomization);
        const where = unseen ? `may come from ${unseen.description}` : "is in none of these files";
        this.restrictions.set(id, {
          to: "none",
          reason: `the object of this patch ${where}. Change the patch when that object changes`,
        });
      }
    }
  }
}
