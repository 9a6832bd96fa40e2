// As the last step of a build, `$(NAME)` is replaced in the fields that `varReference` names.
import type { Value } from "../../../plugin/index.ts";
import { isList, isMap } from "../../../yaml/values.ts";
import type { FieldSpec, Var } from "../model.ts";
import type { Snippet } from "../read/snippets.ts";
import { updateFields } from "./field-specs.ts";
import { changed, type LiveObject, noted, withUnmodelled } from "./objects.ts";
import { isSecretData, referencedValue } from "./replacements.ts";

/** `finished` gives an object as it is just before this step. */
export function varResolver(
  objects: readonly LiveObject[],
  vars: readonly Var[],
  specs: readonly FieldSpec[],
  finished: (object: LiveObject) => LiveObject,
): (object: LiveObject) => LiveObject {
  if (vars.length === 0) return (object) => object;
  const owners = new Map(objects.flatMap((object) => object.vars?.map((name) => [name, object] as const) ?? []));
  const sources = new Map(
    vars.map(({ name, source }) => {
      const owner = owners.get(name);
      return [name, { source, owner, value: owner && referencedValue(source, finished(owner).value) }];
    }),
  );

  return (start) => {
    let object = start;
    for (const name of object.vars ?? []) {
      const { source, value } = sources.get(name) ?? {};
      if (source)
        object = noted(
          object,
          source,
          value !== undefined || isSecretData(source, object.value) ? "applied" : "failed",
        );
    }
    const reads: Snippet[] = [];
    let gap: string | undefined;
    const lookUp = (name: string) => {
      const { source, owner, value } = sources.get(name) ?? {};
      if (owner) reads.push(owner.origin);
      if (source)
        gap ??=
          value === undefined
            ? `the var ${name} in ${source.target.file}, whose source it does not read`
            : owner?.unmodelled;
      return typeof value === "object" ? undefined : value;
    };
    const change = (value: Value) => updateFields(value, specs, (field) => field && expandField(field, lookUp));
    return withUnmodelled(changed(object, undefined, change, reads) as LiveObject, gap);
  };
}

function expandField(field: Value, lookUp: (name: string) => Value | undefined): Value {
  const expand = (value: Value): Value => {
    if (typeof value !== "string" || !value.includes("$")) return value;
    // A var that is the whole of the text keeps its type.
    const whole = /^\$\(([^)]*)\)$/.exec(value)?.[1];
    if (whole !== undefined) return lookUp(whole) ?? value;
    return value.replace(/\$(?:\$|\(([^)]*)\))/g, (all, name?: string) =>
      name === undefined ? "$" : String(lookUp(name) ?? all),
    );
  };
  if (isList(field)) return field.map(expand);
  return isMap(field)
    ? Object.fromEntries(Object.entries(field).map(([key, value]) => [key, expand(value)]))
    : expand(field);
}
