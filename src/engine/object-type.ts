// A pair of `apiVersion` and `kind`, and the transforms that it concerns. Most objects concern only a few.
import type { Cluster, Transform } from "../plugin/index.ts";
import { interned } from "../text/interned.ts";
import { remembered } from "../text/remembered.ts";
import { asTransformError } from "./types.ts";

export class ObjectType {
  private readonly answers = new WeakMap<Transform, boolean>();
  private readonly concernedOf = new WeakMap<readonly Transform[], readonly Transform[]>();

  constructor(
    private readonly cluster: Cluster,
    readonly apiVersion: string | undefined,
    readonly kind: string | undefined,
  ) {}

  /** Those of the transforms that must see such an object. `file` is named if one of them fails to say. */
  concerned(transforms: readonly Transform[], file: string): readonly Transform[] {
    return (
      this.concernedOf.get(transforms) ??
      remembered(this.concernedOf, transforms, () => transforms.filter((each) => this.concerns(each, file)))
    );
  }

  private concerns(transform: Transform, file: string): boolean {
    try {
      return remembered(this.answers, transform, () => {
        return !transform.concerns || transform.concerns(this.apiVersion ?? "", this.kind ?? "", this.cluster);
      });
    } catch (cause) {
      throw asTransformError(transform, file, cause);
    }
  }
}

type Name = string | undefined;
/** By cluster, by kind and by version. */
const types = new WeakMap<Cluster, Map<Name, Map<Name, ObjectType>>>();

export function typeOf(cluster: Cluster, apiVersion: Name, kind: Name): ObjectType {
  const known = types.get(cluster)?.get(kind)?.get(apiVersion);
  if (known) return known;
  const type = new ObjectType(cluster, apiVersion && interned(apiVersion), kind && interned(kind));
  const byKind = remembered(types, cluster, () => new Map());
  remembered(byKind, type.kind, () => new Map()).set(type.apiVersion, type);
  return type;
}
