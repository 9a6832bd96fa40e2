// What Flux's own substitution does: https://fluxcd.io/flux/components/kustomize/kustomizations/#post-build-variable-substitution
import type { Context, Resource } from "../../src/plugin/index.ts";
import type { Token } from "./syntax.ts";

export const OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute";

export function optsOut(resource: Resource): boolean {
  return ["annotations", "labels"].some((key) => resource.at("metadata", key, OPT_OUT).string === "disabled");
}

interface Supplied {
  readonly names: ReadonlySet<unknown>;
  /** Some come from a ConfigMap or a Secret, which may hold any name. */
  readonly isOpen: boolean;
}

const suppliedBy = new WeakMap<readonly Resource[], Supplied>();

/** Any Flux Kustomization of the run counts, since its build may take in files from outside its path. */
export function fluxFills(token: Token, context: Context): boolean {
  if (token.type === "action" || (token.type === "variable" && !token.braced)) return false;
  if (context.options.syntax === "flux" && !context.variables) return true;
  const objects = context.objects("Kustomization");
  const supplied = suppliedBy.get(objects) ?? survey(objects);
  suppliedBy.set(objects, supplied);
  const hasDefault = token.type === "variable" && token.operator !== "";
  return supplied.isOpen || supplied.names.has(token.name) || (hasDefault && supplied.names.size > 0);
}

function survey(objects: readonly Resource[]): Supplied {
  const specs = objects.flatMap((each) =>
    each.apiVersion?.startsWith("kustomize.toolkit.fluxcd.io/") ? each.at("spec") : [],
  );
  return {
    names: new Set(
      specs.flatMap((spec) =>
        spec
          .at("postBuild", "substitute")
          .entries()
          .map(({ key }) => key),
      ),
    ),
    // A parent often patches postBuild into all of its children.
    isOpen: specs.some(
      (spec) =>
        spec.at("postBuild", "substituteFrom").items().length > 0 ||
        spec
          .at("patches")
          .items()
          .some((patch) => patch.at("patch").text?.includes("postBuild")),
    ),
  };
}
