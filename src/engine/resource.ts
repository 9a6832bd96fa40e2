import type { AddOptions, Edit, Field, Path, Resource, Schema, Transform, Value } from "../plugin/index.ts";
import { hasMask, isFragment } from "../template/masks.ts";
import { childOf, get, isList, isMap, startsWith } from "../yaml/values.ts";
import { WrittenField } from "./field.ts";
import { type ObjectType, typeOf } from "./object-type.ts";
import type { Reading } from "./reading.ts";
import { objectIdOf } from "./sections.ts";
import type { ObjectFacts } from "./types.ts";

const NO_FACTS: ObjectFacts = {};
const OTHER_CONTAINERS = ["initContainers", "ephemeralContainers"];
const TEMPLATE_SPEC = ["spec", "template", "spec"];
const POD_SPECS = new Map([
  ["Pod", ["spec"]],
  ["PodTemplate", ["template", "spec"]],
  ["CronJob", ["spec", "jobTemplate", ...TEMPLATE_SPEC]],
  ...["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "ReplicationController", "Job"].map(
    (kind): [string, string[]] => [kind, TEMPLATE_SPEC],
  ),
]);

export class WrittenResource extends WrittenField implements Resource {
  declare readonly reading: Reading;
  facts = NO_FACTS;
  /** A transform has held it to its schema. */
  isChecked = false;
  private ownId: string | undefined = undefined;
  readonly isInTypedList: boolean;
  private readonly stated: ObjectType;

  /** `list` is the typed list that it is an item of, such as a `DeploymentList`, which may state its kind for it. */
  constructor(field: WrittenField, list?: WrittenResource) {
    super(field.reading, field.parent, field.key, field.value);
    this.isInTypedList = list !== undefined;
    this.stated = typeOf(
      this.reading.around.settings.cluster,
      statedAt(field, "apiVersion", list?.apiVersion),
      statedAt(field, "kind", list?.kind?.replace(/List$/, "")),
    );
  }

  get kind(): string | undefined {
    return this.facts.computedKind ?? this.stated.kind;
  }

  get apiVersion(): string | undefined {
    return this.facts.computedVersion?.value ?? this.stated.apiVersion;
  }

  /** Those of the transforms that must see it. */
  concerned(transforms: readonly Transform[]): readonly Transform[] {
    const { settings, source } = this.reading.around;
    const type = this.facts === NO_FACTS ? this.stated : typeOf(settings.cluster, this.apiVersion, this.kind);
    return type.concerned(transforms, source.file);
  }

  get name(): string | undefined {
    return this.at("metadata", "name").string;
  }

  /** Such as `Deployment/web`. */
  get label(): string {
    const kind = this.kind ?? this.at("kind").text ?? "object";
    const name = get(this.value, "metadata", "name");
    if (typeof name !== "string") return kind;
    return `${kind}/${this.reading.hasPlaceholders ? this.at("metadata", "name").text : name}`;
  }

  get file(): string {
    return this.reading.around.source.file;
  }

  get id(): string {
    if (this.ownId) return this.ownId;
    const { section, source } = this.reading.around;
    const { path } = this;
    const inList = section.item !== undefined && [
      "items",
      section.item,
      ...path.slice(typeof path[0] === "number" ? 1 : 0),
    ];
    const id = objectIdOf(this.file, section.index, inList || path);
    this.ownId = source.idFor?.(id) ?? id;
    return this.ownId;
  }

  get source(): string {
    return this.reading.document.source;
  }

  get incomplete(): boolean {
    return this.facts.incomplete ?? this.reading.around.section.region.incomplete ?? false;
  }

  /** Only such objects are read with no transform to run. */
  get given(): boolean {
    return this.reading.around.settings.transforms.length === 0;
  }

  get live(): Resource | undefined {
    return this.reading.around.settings.live?.(this);
  }

  get partial(): boolean {
    return this.facts.partial ?? false;
  }

  get built(): Field {
    return this.facts.built === undefined ? this : new WrittenField(undefined, undefined, undefined, this.facts.built);
  }

  override get schema(): Schema | undefined {
    const { apiVersion, kind } = this;
    return apiVersion === undefined || kind === undefined
      ? undefined
      : this.reading.around.settings.cluster.schema(apiVersion, kind);
  }

  podSpec(): Field | undefined {
    const path = POD_SPECS.get(this.kind ?? "");
    const spec = path && this.at(...path);
    return spec?.isMap ? spec : undefined;
  }

  containers(): Field[] {
    const spec = this.podSpec();
    if (!spec) return [];
    const containers = spec.at("containers").items();
    for (const key of OTHER_CONTAINERS)
      if (childOf(spec.value, key)) for (const container of spec.at(key).items()) containers.push(container);
    return containers;
  }

  duplicated(): Field[] {
    if (this.reading.document.isSimple) return [];
    const { path } = this;
    const own = this.reading.document.repeatedKeys().filter((each) => startsWith(each, path));
    const distinct = new Map(own.map((each) => [JSON.stringify(each), each]));
    return [...distinct.values()].map((each) => this.at(...each.slice(path.length)));
  }

  placeholders(): Field[] {
    if (!this.reading.document.hasPlaceholders) return [];
    const found: Field[] = this.holdsPlaceholder ? [this] : [];
    for (const path of pathsToMasks(this.value, [], [])) found.push(this.at(...path));
    return found;
  }

  addObject(value: Value, options: AddOptions = {}): Edit {
    return this.edit({ op: "addObject", path: this.path, value, options });
  }

  removeObject(): Edit {
    return this.edit({ op: "removeObject", path: this.path });
  }
}

/** The entries whose key or scalar value holds a placeholder, outermost first. */
function pathsToMasks(collection: Value | undefined, path: (string | number)[], found: Path[]): Path[] {
  const visit = (key: string | number, value: Value | undefined) => {
    path.push(key);
    if ((typeof key === "string" && hasMask(key)) || (typeof value === "string" && hasMask(value)))
      found.push([...path]);
    if (typeof value === "object") pathsToMasks(value, path, found);
    path.pop();
  };
  if (isList(collection)) collection.forEach((item, index) => void (isFragment(item) || visit(index, item)));
  else if (isMap(collection)) for (const key in collection) if (!isFragment(key)) visit(key, collection[key]);
  return found;
}

function statedAt(object: WrittenField, key: string, inherited: string | undefined): string | undefined {
  if (isList(object.value) || childOf(object.value, key) === undefined) return inherited;
  return object.at(key).string;
}

/** The objects of a document: itself, or the items of a list of objects. */
export function resourcesIn(resource: WrittenResource): WrittenResource[] {
  if (resource.isList && !resource.parent) {
    // A list in YAML is most often another tool's data, and one in JSON the output of `jq .items`.
    const { around, document } = resource.reading;
    const isMeant =
      around.section.item !== undefined ||
      (document.layout.root.flow && resource.items().every(({ value }) => isManifest(value)));
    return isMeant ? resource.items().flatMap((item) => resourcesIn(new WrittenResource(item))) : [];
  }
  if (!(resource.isInTypedList ? resource.isMap : isObject(resource.value))) return [];
  const { kind = "", apiVersion = "" } = resource;
  // An OpenShift template holds its objects as a List does.
  const items = kind === "Template" ? resource.at("objects") : kind.endsWith("List") ? resource.at("items") : undefined;
  if (!items?.isList) return [resource];
  const isTyped = resource.reading.around.settings.cluster.api(apiVersion, kind.replace(/List$/, "")) !== undefined;
  return items.items().flatMap((item) => resourcesIn(new WrittenResource(item, isTyped ? resource : undefined)));
}

/** More than a reference to an object, which has no `metadata`. */
export function isManifest(value: Value | undefined): boolean {
  return (
    isMap(value) && typeof value.apiVersion === "string" && typeof value.kind === "string" && isMap(value.metadata)
  );
}

/** Any two of these make it one: other tools' files have a `kind` too, and a chart has an `apiVersion`. */
function isObject(value: Value | undefined): boolean {
  if (!isMap(value)) return false;
  const marks =
    Number(typeof value.kind === "string") +
    Number(value.apiVersion !== undefined) +
    Number(value.metadata !== undefined);
  return marks >= 2 || (value.kind === "List" && isList(value.items));
}
