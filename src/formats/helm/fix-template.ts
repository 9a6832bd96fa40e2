// Fixes one template, with what its chart says about each object.

import { fixText } from "../../engine/fix.ts";
import { resultOf } from "../../engine/result.ts";
import type { ObjectFacts, Restriction, Result, Settings, TracedFinding } from "../../engine/types.ts";
import type { Edit, Resource } from "../../plugin/index.ts";
import { unmask } from "../../template/masks.ts";
import { remembered } from "../../text/remembered.ts";
import { type Computed, computedType, isComputed } from "./computed.ts";
import type { Placed } from "./explore.ts";
import type { Installs } from "./installs.ts";
import { INCLUDE } from "./release.ts";
import { type ChartTemplate, templateOf } from "./template.ts";

export class TemplateFixer {
  /** By an object's id, for the fix that moves its version. */
  private readonly moveLimits = new Map<string, Restriction>();
  /** By kind, for all fixes. Undefined stands for every kind. */
  private readonly kindLimits = new Map<string | undefined, Restriction>();
  private fixed: Result | undefined;
  private readonly template: ChartTemplate;
  private readonly computed = new Map<string, Computed>();

  constructor(
    private readonly places: readonly [Placed, ...Placed[]],
    private readonly installs: Installs,
    private readonly settings: Settings,
  ) {
    this.template = templateOf(places, settings.cluster);
  }

  /** A limit has been added since the last result. */
  get isOutdated(): boolean {
    return this.fixed === undefined;
  }

  result(): Result {
    this.fixed ??= this.fix();
    return this.fixed;
  }

  computedObjects(): Computed[] {
    return [...this.computed.values()];
  }

  limitMove({ objectId }: Computed, limit: Restriction | undefined): void {
    const earlier = this.moveLimits.get(objectId)?.to;
    if (!limit || earlier === "none" || earlier === limit.to) return;
    this.moveLimits.set(objectId, limit);
    this.fixed = undefined;
  }

  /** For the objects of a kind, or else for all. */
  makeUnsafe(kind: string | undefined, reason: string): void {
    if (this.kindLimits.has(kind)) return;
    this.kindLimits.set(kind, { to: "unsafe", reason });
    this.fixed = undefined;
  }

  /** An object that can be of several types is fixed as each of them, and stays as it is unless they agree. */
  private fix(): Result {
    const { result, moves } = this.fixAs(0);
    const varied = this.computedObjects().filter(({ types }) => types.length > 1);
    const movable = varied.filter(({ objectId }) => this.moveLimits.get(objectId)?.to !== "none");
    for (let index = 1; movable.some(({ types }) => index < types.length); index++) {
      const other = this.fixAs(index);
      if (other.moves === moves && other.result.text === result.text) continue;
      for (const object of movable) {
        const names = object.types.map(({ version, kind }) => `${version} ${kind}`).join(" or ");
        const reason = `make this edit by hand, because the object can be ${names}, which need different edits`;
        this.limitMove(object, { to: "none", reason });
      }
      return this.fix();
    }
    // A field may be meant for another of the kinds. The check of the rendering finds those that are not.
    const guessed = this.computedObjects().filter(
      ({ kinds, types }) => types.length > 0 && (kinds.isOpen || types.length > 1),
    );
    const isGuess = ({ objectId, applied, consequence, line }: TracedFinding) =>
      !applied && !consequence && guessed.some((each) => each.objectId === objectId) && !this.isVersionLine(line);
    return guessed.length > 0
      ? resultOf({ ...result, findings: result.findings.filter((each) => !isGuess(each)) })
      : result;
  }

  private fixAs(typeIndex: number): { result: Result; moves: string } {
    const [{ template }] = this.places;
    for (const each of this.computed.values()) each.movedTo = undefined;
    const facts = (resource: Resource) => this.factsAbout(resource, typeIndex);
    const result = fixText({ file: template.file, text: template.text, template: this.template, facts }, this.settings);
    return {
      result,
      moves: this.computedObjects()
        .map(({ movedTo }) => movedTo)
        .join(),
    };
  }

  private factsAbout(resource: Resource, typeIndex: number): ObjectFacts {
    const computed = isComputed(resource) ? this.computedFor(resource) : undefined;
    const type = computed?.types[Math.min(typeIndex, computed.types.length - 1)];
    const moveTo = (movedTo: string) => Object.assign(computed ?? {}, { movedTo });
    return {
      // Whatever includes a helper may merge more into its object.
      incomplete: !this.places[0].template.isManifest || /^\s*\{\{-?\s*define\b/.test(resource.source),
      computedKind: type?.kind,
      computedVersion: type && computed?.lines[0] && { value: computed.movedTo ?? type.version, moveTo },
      restrict: (edits) => {
        const isMove = edits.some(
          ({ path }) => path.at(-1) === "apiVersion" && path.length === resource.path.length + 1,
        );
        const isVaried = (computed?.types.length ?? 0) > 1;
        const limits = [
          isMove || isVaried ? this.moveLimits.get(resource.id) : undefined,
          this.kindLimits.get(resource.kind) ?? this.kindLimits.get(undefined),
          computed?.kinds.isOpen && type ? chosenKind(type.kind) : undefined,
          this.copiesUnknown(resource, edits),
        ];
        return limits.find((limit) => limit?.to === "none") ?? limits.find(Boolean);
      },
    };
  }

  private computedFor(resource: Resource): Computed {
    const { places, installs, settings } = this;
    const [{ template }] = places;
    const version = resource.at("apiVersion");
    const key = [resource.id, version.string === undefined && version.text, resource.at("kind").text].join();
    const alternatives = () => installs.explore(template.file, installs.alternatives, "install");
    return remembered(this.computed, key, () =>
      computedType(resource, template, this.template.explorations(), alternatives, settings.cluster),
    );
  }

  /** A helper that is not known may write labels that must not be copied into a selector. */
  private copiesUnknown(resource: Resource, edits: readonly Edit[]): Restriction | undefined {
    const copied = edits
      .filter(({ op }) => op === "copy")
      .map(({ path }) => [path, resource.at(...path.slice(resource.path.length)).value]);
    for (const [, name = ""] of this.template.expand(unmask(stringsIn(copied).join("\n"))).matchAll(INCLUDE)) {
      const found = this.places[0].release.namedTemplate(name);
      if (typeof found === "string")
        return { to: "unsafe", reason: `the fix copies the output of ${found}, so check what that writes` };
    }
    return undefined;
  }

  private isVersionLine(line: number): boolean {
    return /^\uFEFF?["']?apiVersion/.test(this.places[0].template.text.split("\n", line).at(-1) ?? "");
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Object.entries(value ?? {}).flatMap(([key, child]) => [key, ...stringsIn(child)]);
}

function chosenKind(kind: string): Restriction {
  return { to: "unsafe", reason: `the values choose the kind, and the fix is made for the default, ${kind}` };
}
