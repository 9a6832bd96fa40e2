// The CRDs of the release that a pack migrates to.
import type { Operator } from "./operators.ts";
import { objectsIn } from "./repositories.ts";

export interface OpenApiSchema {
  readonly type?: string;
  readonly properties?: Readonly<Record<string, OpenApiSchema>>;
  readonly additionalProperties?: OpenApiSchema | boolean;
  readonly items?: OpenApiSchema;
  readonly required?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly pattern?: string;
  readonly default?: unknown;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly format?: string;
  readonly oneOf?: readonly OpenApiSchema[];
  readonly allOf?: readonly OpenApiSchema[];
  readonly not?: OpenApiSchema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly "x-kubernetes-list-type"?: string;
  readonly "x-kubernetes-list-map-keys"?: readonly string[];
  readonly "x-kubernetes-int-or-string"?: boolean;
  readonly "x-kubernetes-preserve-unknown-fields"?: boolean;
}

export interface Definition {
  readonly kind: string;
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly group: string;
    readonly scope: string;
    readonly names: { readonly kind: string; readonly plural: string };
    readonly versions: {
      name: string;
      served: boolean;
      storage: boolean;
      schema: { openAPIV3Schema: OpenApiSchema };
    }[];
    conversion?: unknown;
  };
}

/** Each has only the versions that are served, and no conversion webhook, since no operator runs. */
export function currentDefinitions(clones: string, operator: Operator): Definition[] {
  const kind = "CustomResourceDefinition";
  const found = operator.definitions.flatMap((source) => [...objectsIn<Definition>(clones, source, kind)]);
  return found
    .filter(({ value }) => value.kind === kind)
    .map(({ value }) => {
      const versions = value.spec.versions
        .filter(({ name, served }) => served && !operator.unserved?.includes(name))
        .map((version, index) => ({ ...version, storage: index === 0 }));
      return { ...value, spec: { ...value.spec, versions, conversion: undefined } };
    });
}
