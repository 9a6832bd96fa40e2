import type { Cluster, Field, Resource, Schema, Value } from "../plugin/index.ts";
import { childOf, isList, isMap, startsWith } from "../yaml/values.ts";
import { FieldView } from "./field.ts";
import type { Reading } from "./reading.ts";
import type { ObjectFacts } from "./types.ts";

const TEMPLATE_SPEC = ["spec", "template", "spec"];
const POD_SPECS = new Map([
  ["Pod", ["spec"]],
  ["PodTemplate", ["template", "spec"]],
  ["CronJob", ["spec", "jobTemplate", ...TEMPLATE_SPEC]],
  ...["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "ReplicationController", "Job"].map(
    (kind): [string, string[]] => [kind, TEMPLATE_SPEC],
  ),
]);

export class ResourceView extends FieldView implements Resource {
  facts: ObjectFacts = {};
  readonly kind: string | undefined;
  private readonly statedVersion: string | undefined;

  /** `list` is the typed list that it is an item of, such as a `DeploymentList`, which may state its kind for it. */
  constructor(
    field: FieldView,
    private readonly cluster: Cluster,
    list?: ResourceView,
  ) {
    super(field.reading, field.parent, field.key, field.value);
    this.kind = this.stated("kind", list?.kind?.replace(/List$/, ""));
    this.statedVersion = this.stated("apiVersion", list?.apiVersion);
  }

  get apiVersion(): string | undefined {
    return this.facts.computedVersion?.value ?? this.statedVersion;
  }

  get name(): string | undefined {
    return this.at("metadata", "name").string;
  }

  get partial(): boolean {
    return this.facts.partial ?? false;
  }

  get built(): Field {
    return this.facts.built === undefined ? this : new FieldView(undefined, undefined, undefined, this.facts.built);
  }

  override get schema(): Schema | undefined {
    const { apiVersion, kind } = this;
    return apiVersion === undefined || kind === undefined ? undefined : this.cluster.schema(apiVersion, kind);
  }

  podSpec(): Field | undefined {
    const path = POD_SPECS.get(this.kind ?? "");
    const spec = path && this.at(...path);
    return spec?.isMap ? spec : undefined;
  }

  containers(): Field[] {
    const spec = this.podSpec();
    return ["containers", "initContainers", "ephemeralContainers"].flatMap((key) => spec?.at(key).items() ?? []);
  }

  duplicated(): Field[] {
    const { path } = this;
    const own = this.reading?.document.repeatedKeys().filter((each) => startsWith(each, path)) ?? [];
    const distinct = new Map(own.map((each) => [JSON.stringify(each), each]));
    return [...distinct.values()].map((each) => this.at(...each.slice(path.length)));
  }

  placeholders(): Field[] {
    if (!this.reading?.document.hasPlaceholders) return [];
    const found: Field[] = [];
    const visit = (field: FieldView) => {
      if (field.holdsPlaceholder) found.push(field);
      for (const child of field.isList ? field.items() : field.entries()) visit(child);
    };
    visit(this);
    return found;
  }

  private stated(key: string, inherited: string | undefined): string | undefined {
    const field = this.at(key);
    return field.exists ? field.string : inherited;
  }
}

/** The objects of a document: itself, or the items of a list of objects. */
export function resourcesIn(reading: Reading, cluster: Cluster): ResourceView[] {
  const visit = (field: FieldView, list?: ResourceView): ResourceView[] => {
    if (!(list ? field.isMap : isObject(field.value))) return [];
    const resource = new ResourceView(field, cluster, list);
    const { kind = "", apiVersion = "" } = resource;
    // An OpenShift template holds its objects as a List does.
    if (kind === "Template" && isList(childOf(field.value, "objects")))
      return resource
        .at("objects")
        .items()
        .flatMap((item) => visit(item));
    if (!kind.endsWith("List") || !resource.at("items").isList) return [resource];
    const isTyped = cluster.api(apiVersion, kind.slice(0, -"List".length)) !== undefined;
    return resource
      .at("items")
      .items()
      .flatMap((item) => visit(item, isTyped ? resource : undefined));
  };
  return visit(new FieldView(reading, undefined, undefined, reading.document.value));
}

/** Any two of these make it one: other tools' files have a `kind` too, and a chart has an `apiVersion`. */
function isObject(value: Value | undefined): boolean {
  if (!isMap(value)) return false;
  const marks = [typeof value.kind === "string", value.apiVersion !== undefined, value.metadata !== undefined];
  return marks.filter(Boolean).length >= 2 || (value.kind === "List" && isList(value.items));
}
