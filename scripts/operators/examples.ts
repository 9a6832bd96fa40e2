// The old objects that a pack is judged on.
import { Ajv } from "ajv";
import type { Definition, OpenApiSchema } from "./definitions.ts";
import type { Operator, Source } from "./operators.ts";
import { type Found, type KubeObject, objectsIn } from "./repositories.ts";

export interface Example extends Found {
  /** False for an excerpt, a template or a mistake, which no release would have taken. */
  readonly isReal: boolean;
}

/** A value for the reader to fill in, such as `<your token>` or `...`, or a `{{ action }}` that YAML read as a map. */
const BLANK = /"[^"]*<[\w -][^">]*>[^"]*"|"\.\.\."|"\{[^"]*\}":null|\{"[A-Z_]+":null\}|"\{[A-Z_]+\}"/;

/** Objects that differ only in their metadata count once. With `others`, only those that `examples` does not have. */
export function oldObjects(clones: string, operator: Operator, { others = false } = {}): Example[] {
  const wasAccepted = oldValidator(clones, operator);
  const identity = ({ apiVersion, kind, spec }: KubeObject) => JSON.stringify([apiVersion, kind, spec]);
  const distinct = (sources: readonly Source[]) =>
    new Map(
      sources
        .flatMap((source) => [...objectsIn(clones, source, operator.groups)])
        .filter(({ value }) => value.spec && operator.old.test(`${value.apiVersion} ${value.kind}`))
        .map((each) => [identity(each.value), each]),
    );
  const known = distinct(operator.examples);
  const found = others ? [...distinct(operator.otherExamples)].filter(([key]) => !known.has(key)) : [...known];
  return found.map(([, each]) => ({
    ...each,
    isReal:
      !BLANK.test(JSON.stringify(each.value.spec)) &&
      wasAccepted(each.value) &&
      !operator.wasRefused?.(each.value.kind, Object(each.value.spec)),
  }));
}

/** Whether any old CRD takes the object. Unknown fields pass, as they did, and so does a version with no CRD here. */
function oldValidator(clones: string, operator: Operator): (object: KubeObject) => boolean {
  type Old = Definition & { spec: { version?: string; validation?: { openAPIV3Schema: OpenApiSchema } } };
  const ajv = new Ajv({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    useDefaults: true,
    unicodeRegExp: false,
  });
  const schemas = new Map<string, OpenApiSchema[]>();
  for (const source of operator.oldDefinitions) {
    for (const { value } of objectsIn<Old>(clones, source, "kind: CustomResourceDefinition")) {
      const { group, names, version, versions = [{ name: version, schema: undefined }], validation } = value.spec;
      for (const { name, schema } of versions) {
        const key = `${group}/${name} ${names.kind}`;
        schemas.set(key, [...(schemas.get(key) ?? []), (schema ?? validation)?.openAPIV3Schema ?? {}]);
      }
    }
  }
  return (object) => {
    const withoutNulls = JSON.stringify(
      { ...object, metadata: {}, status: undefined },
      (_, value) => value ?? undefined,
    );
    return (
      schemas
        .get(`${object.apiVersion} ${object.kind}`)
        ?.some((schema) => ajv.validate(schema, JSON.parse(withoutNulls))) ?? true
    );
  };
}
