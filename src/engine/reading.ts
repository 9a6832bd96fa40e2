// One document as it is read along one way through its branches: its objects, and what only its layout can tell.
import type { Path, ReportDetails, Resource } from "../plugin/index.ts";
import type { Rope } from "../text/rope.ts";
import type { Document } from "../yaml/document.ts";
import { type Entry, endOf, isBlockCollection, keyEndOf, type Node } from "../yaml/read/layout.ts";
import { WrittenField } from "./field.ts";
import { resourcesIn, WrittenResource } from "./resource.ts";
import type { Section } from "./sections.ts";
import type { Template } from "./template.ts";
import type { Settings, Source } from "./types.ts";

export interface Surroundings {
  readonly source: Source;
  readonly settings: Settings;
  readonly section: Section;
  readonly template: Template | undefined;
  /** The run's objects of a kind. Undefined for a document that is itself only read, and not fixed. */
  readonly objects: ((kind: string, about?: string) => readonly Resource[]) | undefined;
}

export class Reading {
  /** The whole document, whether or not it is an object. */
  readonly root: WrittenResource;
  readonly resources: readonly WrittenResource[];
  /** The collections that a transform went through without asking whether a template supplies more, by their path. */
  unseen: Map<string, Path | undefined> | undefined = undefined;
  readonly hasPlaceholders: boolean;
  private byId: Map<string, WrittenResource> | undefined = undefined;

  constructor(
    readonly document: Document,
    private readonly rope: Rope,
    readonly around: Surroundings,
  ) {
    this.hasPlaceholders = document.hasPlaceholders;
    this.root = new WrittenResource(new WrittenField(this, undefined, undefined, document.value));
    this.resources = resourcesIn(this.root);
    const facts = around.objects && around.source.facts;
    if (facts) for (const resource of this.resources) resource.facts = facts(resource, resource.id) ?? {};
  }

  resourceWithId(id: string): WrittenResource | undefined {
    const { resources } = this;
    if (resources.length === 1) return resources[0]?.id === id ? resources[0] : undefined;
    this.byId ??= new Map(resources.map((resource) => [resource.id, resource]));
    return this.byId.get(id);
  }

  nodeAt(path: Path): Node | undefined {
    const node = path.length === 0 ? this.document.layout.root : this.entryAt(path)?.value;
    return node?.target ?? node;
  }

  duplicatesAt(path: Path): number {
    if (this.document.isSimple || typeof path.at(-1) !== "string") return 0;
    const { structure } = this.document;
    const twins = this.nodeAt(path.slice(0, -1))?.entries.filter(({ key }) => key === path.at(-1)) ?? [];
    const last = twins.pop();
    return twins.filter(({ start }) => structure.areWrittenTogether(start, (last as Entry).start)).length;
  }

  /** Its key or some of its value came from a variable. */
  isSubstituted(path: Path): boolean {
    if (!this.rope.hasSecrets) return false;
    const entry = this.entryAt(path);
    if (!entry) return path.length === 0;
    const node = entry.value.target ?? entry.value;
    const holdsSecret = (start: number, end: number) => this.rope.slice(start, end).some(({ secret }) => secret);
    return holdsSecret(entry.start, keyEndOf(entry)) || holdsSecret(node.start, endOf(node));
  }

  /** A fix has written it. */
  isNew(path: Path): boolean {
    const entry = this.entryAt(path);
    return !!entry && this.rope.slice(entry.start, entry.head).every(({ origin }) => origin === undefined);
  }

  isConditional(path: Path): boolean {
    const { isTemplate, structure } = this.document;
    const entry = isTemplate ? this.entryAt(path) : undefined;
    const owner = entry && this.entryAt(path.length > 1 ? path.slice(0, -1) : ["kind"]);
    return !!entry && !!owner && structure.scopeAt(entry.start) !== structure.scopeAt(owner.start);
  }

  /** Where a finding points, in the original text of the file. */
  offsetOf(path: Path, details?: ReportDetails): number {
    return this.around.section.start + this.rope.originOf(this.currentOffsetOf(path, details?.at, details?.offset));
  }

  private currentOffsetOf(path: Path, at: "key" | undefined, offset: number | undefined): number {
    const { entry, exact } = this.document.locate(path);
    if (!entry) return this.document.layout.root.start;
    const { value } = entry;
    if (!exact || at === "key" || value.type === "empty" || isBlockCollection(value)) return entry.start;
    return offset === undefined ? value.start : this.within(value, offset);
  }

  /** A character of a scalar's value is the same occurrence of that character in its text, escapes aside. */
  private within({ source, start, end }: Node, offset: number): number {
    const { text } = this.document;
    const character = source.charAt(offset) || "\0";
    let found = text.indexOf(character, start);
    for (
      let at = source.indexOf(character);
      at >= 0 && at < offset && found >= 0;
      at = source.indexOf(character, at + 1)
    ) {
      found = text.indexOf(character, found + 1);
    }
    return found >= 0 && found < end ? found : start;
  }

  private entryAt(path: Path): Entry | undefined {
    const { entry, exact } = this.document.locate(path);
    return exact ? entry : undefined;
  }
}
