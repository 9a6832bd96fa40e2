// A tree as it is before any fix: its builds, and what they say about each manifest and patch.

import type { ObjectFacts, Restriction } from "../../../engine/types.ts";
import type { Resource, Value } from "../../../plugin/index.ts";
import { remembered } from "../../../text/remembered.ts";
import { stringAt } from "../../../yaml/values.ts";
import { type Build, buildTree } from "../build/index.ts";
import { isLive, type LiveObject, rebuilt, type Step } from "../build/objects.ts";
import { type Kustomization, manifestsOf, type Tree } from "../model.ts";
import { idOf, type Snippet } from "../read/snippets.ts";
import { type ParseCache, readKustomizations } from "../read/tree.ts";
import type { Previewer } from "./preview.ts";
import { restrictionsIn, underUnreadable } from "./restrictions.ts";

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
  readonly restrictions: ReadonlyMap<string, Restriction>;
  /** By id, the built object that a manifest's fixes are made to suit. At first it is the first that is deployed. */
  readonly suited = new Map<string, LiveObject>();
  /** By id, the file of the kustomization that lists a manifest. */
  private readonly listers = new Map<string, string>();
  /** By file, that of a kustomization whose generator copies it. */
  private readonly embedders = new Map<string, string>();
  private readonly deployed = new Set<LiveObject>();
  private readonly incomplete = new Set<string>();
  private readonly parsed: ParseCache = new Map();

  constructor(
    readonly tree: Tree,
    readonly preview: Previewer,
  ) {
    this.kustomizations = this.reread(new Map());
    this.builds = buildTree(this.kustomizations);
    for (const kustomization of this.kustomizations) {
      const { file, actions, embedded } = kustomization;
      for (const manifest of manifestsOf(kustomization)) {
        this.manifests.set(idOf(manifest), manifest);
        this.listers.set(idOf(manifest), file);
      }
      for (const action of actions) if (action.type === "merge") this.patches.set(idOf(action.patch), action.patch);
      for (const each of embedded) this.embedders.set(each, file);
    }
    for (const build of this.builds) if (build.isLeaf) this.survey(build);
    for (const [manifest] of underUnreadable(this)) this.incomplete.add(idOf(manifest));
    this.restrictions = restrictionsIn(this);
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

  restrictionOnFile(file: string): Restriction | undefined {
    const embedder = this.embedders.get(file);
    if (embedder === undefined) return undefined;
    const reason = `a generator in ${embedder} copies this file, so a fix changes that ConfigMap or Secret and any hash in its name. Check what reads it`;
    return { to: "unsafe", reason };
  }

  factsOf(id: string, resource: Resource): ObjectFacts {
    if (this.patches.has(id)) return { partial: true };
    if (!this.manifests.has(id)) return {};
    const object = this.suited.get(id);
    const build = () => object && this.builtFrom(resource, object);
    let built: Value | undefined;
    return {
      incomplete: !object || !this.deployed.has(object) || this.incomplete.has(id),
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
    const isAsWritten = hasMoved ? object.value === object.origin.value : built === resource.value;
    return isAsWritten ? undefined : built;
  }

  private survey({ kustomization, objects }: Build): void {
    const isUnfinished = this.isUnfinished(kustomization);
    for (const object of objects) {
      const id = idOf(object.origin);
      if (isLive(object)) this.deployed.add(object);
      if (isLive(object) && !this.suited.has(id)) this.suited.set(id, object);
      if (isUnfinished || object.unmodelled) this.incomplete.add(id);
      const own = remembered(this.stepsById, id, () => []);
      const unseen: Step[] = [];
      for (let step = object.lastStep; step && !this.steps.has(step); step = step.previous) unseen.push(step);
      for (const step of unseen.reverse()) {
        this.steps.set(step, object.origin);
        own.push(step);
      }
    }
  }
}
