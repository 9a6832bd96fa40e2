// Holds what was derived from a release's source to what its real server answered.
import { type Definition, nameOf, type Survey } from "./survey.ts";

interface Comparison {
  readonly apis: number;
  readonly fields: number;
  readonly differences: readonly string[];
}

export function compare(derived: Survey, real: Survey): Comparison {
  // Lists and subresources are not derived. Any other type that is missing shows in the field that refers to it.
  const types = Object.keys(derived.definitions).filter((name) => name.startsWith("io.k8s.api."));
  const [ours, theirs] = [derived, real].map(
    (survey) => new Set([...apiFacts(survey), ...fieldFacts(survey, real, types)]),
  ) as [Set<string>, Set<string>];
  return {
    apis: real.available.length,
    fields: fieldFacts(real, real, types).length,
    differences: [
      ...[...ours].filter((fact) => !theirs.has(fact)).map((fact) => `only in the source: ${fact}`),
      ...[...theirs].filter((fact) => !ours.has(fact)).map((fact) => `only on the server: ${fact}`),
    ],
  };
}

function apiFacts({ available, stock }: Survey): string[] {
  const byDefault = new Set(stock.map(nameOf));
  return available.map((api) => `${nameOf(api)} ${api.resource} ${byDefault.has(nameOf(api)) ? "on" : "off"}`);
}

function fieldFacts({ definitions }: Survey, real: Survey, types: readonly string[]): string[] {
  return types.flatMap((type) => {
    const { properties = {}, required = [] } = definitions[type] ?? {};
    return Object.entries(properties).map(([key, node]) => {
      // A server leaves out the values of some aliased enums. The catalogue then has none either.
      const theirs = real.definitions[type]?.properties?.[key];
      const shape = shapeOf(theirs?.enum ? node : { ...node, enum: undefined });
      return `${type}.${key} ${shape} ${required.includes(key) ? "required" : "optional"}`;
    });
  });
}

function shapeOf(node: Definition): string {
  if (node.items) return `[]${shapeOf(node.items)}`;
  if (node.additionalProperties) return `{}${shapeOf(node.additionalProperties)}`;
  return node.$ref ?? (node.enum ? [...new Set(node.enum)].sort().join("|") : String(node.format ?? node.type));
}
