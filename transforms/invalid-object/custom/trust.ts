// A repository's CRD need not be the one in the cluster. This tells how far it can be relied on.
import type { Context, Resource } from "../../../src/plugin/index.ts";

const SET_ASIDE =
  /(?:^|[-_.])(?:tests?|testing|e2e|hack|examples?|samples?|docs?|old|legacy|deprecated|archived?|backups?|vendor|third[-_]?party)(?:$|[-_.])/i;

/** What follows the folders that the two paths share. */
function apart(file: string, from: string): string[] {
  const [own, other] = [file.split(/[\\/]/), from.split(/[\\/]/)];
  let shared = 0;
  while (shared < own.length - 1 && own[shared] === other[shared]) shared++;
  return own.slice(shared);
}

/** A copy for tests, examples or an old release says nothing against the objects outside its folder. */
export function governs(definition: Resource, resource: Resource): boolean {
  if (definition.given) return true;
  const folders = apart(definition.file, resource.file).slice(0, -1);
  return !folders.some((folder) => SET_ASIDE.test(folder));
}

/** The user named it, or it lies with the object, as a chart's `crds` lies with its templates. */
export function isAppliedWith(definition: Resource, resource: Resource): boolean {
  return (
    definition.given ||
    (apart(definition.file, resource.file).length <= 2 && apart(resource.file, definition.file).length <= 2)
  );
}

/** Each chart has its own releases, so a template may be meant for another release of the chart with the CRD. */
export function isOfAnotherChart(definition: Resource, resource: Resource): boolean {
  const own = /^(.*[\\/])templates[\\/]/.exec(resource.file)?.[1];
  const other = /^(.*[\\/])(?:templates|crds)[\\/]/.exec(definition.file)?.[1];
  return !definition.given && !!own && !!other && !own.startsWith(other) && !other.startsWith(own);
}

const patchers = new WeakMap<Resource, Resource | undefined>();

/** A kustomization that may change the CRD's versions or their schemas. */
export function patcherOf(definition: Resource, context: Context): Resource | undefined {
  if (!definition.given && !patchers.has(definition)) patchers.set(definition, findPatcher(definition, context));
  return patchers.get(definition);
}

function findPatcher(definition: Resource, context: Context): Resource | undefined {
  return context.objects("Kustomization").find((kustomization) => {
    const holder = kustomization.at("spec").isMap ? kustomization.at("spec") : kustomization;
    return ["patches", "patchesJson6902"]
      .flatMap((key) => holder.at(key).items())
      .some((patch) => {
        const [kind, name] = [patch.at("target", "kind").string, patch.at("target", "name").string];
        const isTarget = name === definition.name || (kind === definition.kind && !/^[\w.-]+$/.test(name ?? ""));
        return isTarget && /versions|validation|^$/.test(patch.at("patch").text ?? "");
      });
  });
}

/** A webhook that may complete the object before the server validates it. */
export function mutatorOf(definition: Resource, context: Context): Resource | undefined {
  const [group, plural] = [definition.at("spec", "group").string, definition.at("spec", "names", "plural").string];
  return context.objects("MutatingWebhookConfiguration").find((configuration) =>
    configuration
      .at("webhooks")
      .items()
      .flatMap((webhook) => webhook.at("rules").items())
      .some(
        (rule) =>
          rule
            .at("apiGroups")
            .items()
            .some(({ string }) => string === group) &&
          rule
            .at("resources")
            .items()
            .some(({ string }) => string === plural || string?.startsWith("*")),
      ),
  );
}
