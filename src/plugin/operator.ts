// The part of the kit for custom resources. It checks a migration against the run's CRDs and the operator's own.
import type { Edit, Field, Path, Resource } from "./field.ts";
import type { Migration } from "./migration.ts";
import { findMismatches, type Mismatch, type Outline } from "./outline.ts";
import type { Check, Context } from "./transform.ts";

interface OperatorFacts {
  /** As in "Upgrade Flux first". */
  readonly name: string;
  /** The release that the outline and the rules describe. */
  readonly release: string;
  /** A link to that release's API reference. */
  readonly reference?: string;
  /** What that release's CRDs take. It is asked for once, and only if an object needs it. */
  readonly outline?: () => Outline;
  /** The CRDs' rules that span fields. It is given whole objects at a current version. */
  readonly rules?: (resource: Field, refuse: Refuse) => void;
}

/** `complaint` completes a sentence that starts with the field's name. A repair is an unsafe fix. */
export type Refuse = (field: Field, complaint: string, fix?: { remedy: string; repair: Edit }) => void;

interface OperatorReport {
  /** Further migrations of the same object, each with a finding of its own. They leave the version alone. */
  readonly others?: readonly Migration[];
  /** The old version is still served and takes more than the new one, so a move alone could break the object. */
  readonly lenient?: boolean;
  /** The cluster runs an older release, so the outline and the rules do not apply. */
  readonly olderRelease?: boolean;
}

type Type = Pick<Resource, "apiVersion" | "kind">;

/** What this file needs to know of an edit. */
type Operation = Edit & { readonly to?: Path; readonly key?: string; readonly value?: unknown };

/** A transform that uses it spreads `operator.checks` into its own, and gathers `CustomResourceDefinition`. */
export class Operator {
  readonly checks: Readonly<Record<string, Check>>;
  readonly #facts: OperatorFacts;
  #outline: Outline | undefined;

  constructor(facts: OperatorFacts) {
    this.#facts = facts;
    const { name, release, reference } = facts;
    const source = reference === undefined ? {} : { source: reference };
    this.checks = {
      "old-crd": {
        description: `A migration that has to wait, because the CRD among the given files is from an older ${name}.`,
        details: `That CRD would refuse the migrated object, so the object stays as it is. Upgrade ${name} and its CRDs, or delete the CRD's file if it is no longer applied. Then run again.`,
        source:
          "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/",
      },
      "unknown-field": {
        description: `A field that the CRDs of ${name} ${release} do not have.`,
        details:
          "kubectl refuses the object, and other clients lose the field without a word. A misspelt field is renamed, which is unsafe because it then takes effect. Any other is removed, also as an unsafe fix, but only from an object that moves to a new version: under a current version it may belong to a later release. A field that is known one level up or down is left for you to move.",
        strict: true,
        ...source,
      },
      "invalid-field": {
        description: `A missing field, or a value that the CRDs of ${name} ${release} refuse.`,
        details:
          "Wrong quotes and wrong case have an unsafe fix. A value that is not among a field's choices is only a warning, since a later release may add it. Of the rules that span several fields, only the common ones are checked.",
        severity: "error",
        ...source,
      },
    };
  }

  /** Call it in place of `migration.report()`. */
  report(migration: Migration, { others = [], lenient = false, olderRelease = false }: OperatorReport = {}): void {
    const { resource, context, goal } = migration;
    const edits: Operation[] = [migration, ...others].flatMap((each) => each.edits);
    const kindPath = idOf(resource.at("kind").path);
    const kind = String(edits.find(({ op, path }) => op === "set" && idOf(path) === kindPath)?.value ?? resource.kind);
    const apiVersion = goal.to ?? resource.apiVersion ?? "";
    if (goal.to !== undefined && this.holdsBack(resource.at("apiVersion"), context, { apiVersion, kind }, resource))
      return;

    const schemas = definitionsOf(context, { apiVersion, kind }).map((definition) => schemaOf(definition, apiVersion));
    const declares = (schema: Field | undefined, path: Path) => isDeclared(schema, path.slice(resource.path.length));
    const fits = (each: Migration) => {
      const lacking = destinations(each.edits).find((path) => schemas.some((schema) => !declares(schema, path)));
      if (!lacking) return true;
      const field = migration.name(resource.at(...lacking.slice(resource.path.length)));
      const message = `This object needs ${field}, which the ${kind} CRD among these files does not have. ${this.#advice}`;
      context.report(resource.at("apiVersion"), message, { check: "old-crd" });
      return false;
    };
    if (!fits(migration)) return;

    for (const other of others) if (fits(other)) other.report();
    // What a migration refuses to touch is not known to be stray.
    const isWithheld = [migration, ...others].some((each) => each.isWithheld);
    // SOPS turns values into strings, and a template that chooses the version may choose fields to go with it.
    const isObscured = resource.at("sops").exists || resource.at("apiVersion").conditional;
    const isJudged = !olderRelease && !isWithheld && !isObscured;
    if (isJudged && this.#facts.outline && schemas.length === 0) context.checked();
    for (const mismatch of isJudged ? this.#mismatches(migration, `${apiVersion} ${kind}`, edits) : []) {
      // A CRD of the run outranks the outline, which may be of another release.
      const isUnknown = mismatch.problem === "unknown";
      if (schemas.some((schema) => !isUnknown || declares(schema, mismatch.field.path))) continue;
      if (lenient && goal.to !== undefined) this.#addToMigration(migration, mismatch);
      // Once the object has moved, it is checked again.
      else if (isUnknown || goal.to === undefined) this.#reportAlone(migration, mismatch);
    }
    migration.report();
  }

  /** Reports at `field`, and returns true, if `oldDefinition` finds a CRD in the way. */
  holdsBack(field: Field, context: Context, wanted: Type, old?: Type): boolean {
    const obstacle = this.oldDefinition(context, wanted, old);
    if (!obstacle) return false;
    const message = `Migrating this needs ${wanted.apiVersion}, which the CRD in ${obstacle.file} does not serve. ${this.#advice}`;
    context.report(field, message, { check: "old-crd" });
    return true;
  }

  /**
   * A CRD of the run that is too old for `wanted`. That is its own CRD if it does not serve the version, or, when the
   * run has none, the CRD of the `old` kind that it replaces.
   */
  oldDefinition(context: Context, wanted: Type, old?: Type): Resource | undefined {
    const definitions = definitionsOf(context, wanted);
    if (definitions.length === 0) return old && definitionsOf(context, old)[0];
    return definitions.find((definition) => !versionOf(definition, wanted.apiVersion ?? ""));
  }

  /** Whether a CRD of the run serves this version of the kind. */
  isServed(context: Context, type: Type): boolean {
    return definitionsOf(context, type).some((definition) => versionOf(definition, type.apiVersion ?? ""));
  }

  get #advice(): string {
    return `Upgrade ${this.#facts.name} and its CRDs first.`;
  }

  /** `type` is a key of `Outline.kinds`. */
  #mismatches(migration: Migration, type: string, edits: readonly Operation[]): Mismatch[] {
    const { resource } = migration;
    this.#outline ??= this.#facts.outline?.();
    if (this.#outline && !Object.hasOwn(this.#outline.kinds, type)) {
      const [version] =
        Object.keys(this.#outline.kinds)
          .find((each) => each.endsWith(` ${resource.kind}`))
          ?.split(" ") ?? [];
      const [key, complaint] = version
        ? ["apiVersion", `must be ${version}`]
        : ["kind", "is not one of the kinds of this API group"];
      return [{ field: resource.at(key), problem: "choice", complaint }];
    }
    const edited = new Set(edits.map(({ path }) => idOf(path)));
    const made = new Set(destinations(edits).flatMap((path) => path.map((_, end) => idOf(path.slice(0, end + 1)))));
    const skips = (field: Field) =>
      edits.length > 0 && (edited.has(idOf(field.path)) || (!field.exists && made.has(idOf(field.path))));
    const mismatches = this.#outline ? findMismatches(resource, type, this.#outline, skips) : [];
    if (migration.goal.to === undefined && !resource.partial && !resource.incomplete) {
      this.#facts.rules?.(resource, (field, complaint, fix) =>
        mismatches.push({ field, complaint, problem: "invalid", ...fix }),
      );
    }
    return mismatches.filter(({ field, problem }) => {
      if (problem === "unknown") return true;
      if (problem === "missing" && (resource.partial || resource.incomplete)) return false;
      // What an overlay replaces never reaches the cluster.
      return resource.partial || !migration.isPatched(field);
    });
  }

  #reportAlone(migration: Migration, mismatch: Mismatch): void {
    const { field, problem } = mismatch;
    const edit = repairOf(migration, mismatch);
    const isCertain = problem !== "unknown" && problem !== "choice" && !migration.resource.incomplete;
    migration.context.report(field, this.#describe(migration, mismatch), {
      check: problem === "unknown" ? "unknown-field" : "invalid-field",
      severity: isCertain ? "error" : "warning",
      unsafe: edit && [edit],
      at: problem === "unknown" || field.isMap || field.isList ? "key" : undefined,
    });
  }

  #addToMigration(migration: Migration, mismatch: Mismatch): void {
    const { field, remedy = "" } = mismatch;
    const edit = repairOf(migration, mismatch);
    if (edit) {
      migration.change(
        field,
        remedy.replace(/\bit\b/, () => migration.name(field)),
        edit,
      );
      migration.risk(this.#describe(migration, { ...mismatch, remedy: "" }));
    } else {
      migration.block(this.#describe(migration, mismatch), field);
    }
  }

  #describe(migration: Migration, { field, complaint, remedy }: Mismatch): string {
    const { name, release } = this.#facts;
    const fault = `In ${name} ${release}, ${migration.name(field)} ${complaint}.`;
    return remedy ? `${fault} ${remedy.charAt(0).toUpperCase()}${remedy.slice(1)}.` : fault;
  }
}

function repairOf(migration: Migration, { field, repair, removable }: Mismatch): Edit | undefined {
  return repair ?? (removable && migration.goal.to !== undefined ? field.remove() : undefined);
}

function idOf(path: Path): string {
  return JSON.stringify(path);
}

/** The places that the edits fill, leaving out those inside a field that a later edit takes elsewhere. */
function destinations(edits: readonly Operation[]): Path[] {
  return edits.flatMap(({ op, path, to, key }, index) => {
    const place = op === "rename" ? [...path.slice(0, -1), key ?? ""] : op === "set" ? path : to;
    const isTakenAway = (later: Operation) =>
      ["move", "rename", "remove"].includes(later.op) && later.path.every((step, at) => step === place?.[at]);
    return place && !edits.slice(index + 1).some(isTakenAway) ? [place] : [];
  });
}

const indexes = new WeakMap<readonly Resource[], Map<string, Resource[]>>();

/** The run's CRDs for a kind in the group of `apiVersion`. Patches, and CRDs whose versions are hidden, say nothing. */
function definitionsOf(context: Context, { apiVersion = "", kind }: Type): readonly Resource[] {
  const all = context.objects("CustomResourceDefinition", kind);
  let index = indexes.get(all);
  if (!index) {
    index = new Map();
    for (const definition of all) {
      const spec = definition.at("spec");
      const versions = spec.at("versions");
      const names = [spec.at("version"), ...versions.items().map((version) => version.at("name"))];
      const isHidden = versions.opaque || versions.fragments().length > 0 || names.some((name) => name.opaque);
      if (definition.partial || isHidden || !names.some((name) => name.exists)) continue;
      const key = `${spec.at("group").string} ${spec.at("names", "kind").string}`;
      index.set(key, [...(index.get(key) ?? []), definition]);
    }
    indexes.set(all, index);
  }
  return index.get(`${apiVersion.split("/")[0]} ${kind}`) ?? [];
}

/** The entry of `versions` that serves it, or `spec` for a v1beta1 CRD with one version. */
function versionOf(definition: Resource, apiVersion: string): Field | undefined {
  const name = apiVersion.split("/")[1];
  const spec = definition.at("spec");
  const versions = spec.at("versions").items();
  if (versions.length === 0) return spec.at("version").string === name ? spec : undefined;
  return versions.find((version) => version.at("name").string === name && version.at("served").boolean !== false);
}

function schemaOf(definition: Resource, apiVersion: string): Field | undefined {
  return versionOf(definition, apiVersion)?.at("schema", "openAPIV3Schema");
}

/** Whether a schema keeps the field. One that cannot be read is taken to. */
function isDeclared(schema: Field | undefined, path: Path): boolean {
  if (path[0] !== "spec") return true;
  let current = schema;
  for (const step of path) {
    if (!current?.isMap || current.at("x-kubernetes-preserve-unknown-fields").exists) return true;
    const properties = current.at("properties");
    if (typeof step === "number") current = current.at("items");
    else if (!properties.isMap) current = current.at("additionalProperties");
    else if (properties.at(step).state === "absent") return false;
    else current = properties.at(step);
  }
  return true;
}
