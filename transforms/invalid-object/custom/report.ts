// Turns the faults of a custom resource into findings.
import type { Context, Field, Resource } from "../../../src/plugin/index.ts";
import type { Definition, Version } from "./definitions.ts";
import type { Fault } from "./judge.ts";
import { mutatorOf, patcherOf } from "./trust.ts";
import { wordingOf } from "./wording.ts";

export interface Verdict {
  readonly definition: Definition;
  readonly version: Version;
  readonly faults: readonly Fault[];
}

const CHECKS: Partial<Record<Fault["kind"], string>> = { pruned: "custom-field", rule: "custom-rule" };

/** A patch may put items in another order, so their indexes are left out. */
function identityOf(fault: Fault): string {
  const detail = fault.kind === "keyword" ? fault.error.keyword : fault.kind === "rule" ? fault.rule.rule : "";
  return `${fault.kind} ${detail} ${fault.path.filter((step) => typeof step === "string")}`;
}

/** `asWritten`: the faults before Kustomize's patches, where the verdict is on the object after them. */
export function reportFaults(
  verdict: Verdict,
  asWritten: readonly Fault[] | undefined,
  resource: Resource,
  context: Context,
): void {
  const definition = verdict.definition.resource;
  const patcher = patcherOf(definition, context);
  const unclaimed = [...(asWritten ?? [])];
  for (const found of verdict.faults) {
    const index = unclaimed.findIndex((each) => identityOf(each) === identityOf(found));
    const isPatchedIn = asWritten !== undefined && index < 0;
    const fault = (index >= 0 && unclaimed.splice(index, 1)[0]) || found;
    const judged = (isPatchedIn ? resource.built : resource).at(...fault.path);
    const { message, notes = [], edit } = wordingOf(fault, judged, resource.kind ?? "");
    const mayBeAdded =
      fault.kind === "required" ||
      fault.kind === "rule" ||
      (fault.kind === "keyword" && /Of$/.test(fault.error.keyword));
    const mutator = mayBeAdded ? mutatorOf(definition, context) : undefined;
    const field = isPatchedIn ? resource.at("kind") : placeOf(fault, resource);
    context.report(field, message, {
      check: CHECKS[fault.kind] ?? "custom-schema",
      severity: patcher || mutator ? "warning" : undefined,
      notes: [
        ...notes,
        ...(isPatchedIn
          ? [
              `This is so at ${fault.path.join(".") || "the top level"} once Kustomize has patched the object. Mend the patch.`,
            ]
          : []),
        ...(patcher ? [`${patcher.file} patches the CRD, which may change this.`] : []),
        ...(mutator ? [`The webhook in ${mutator.file} may complete the object before the server checks it.`] : []),
      ],
      at: fault.kind === "pruned" || field.isMap || field.isList ? "key" : undefined,
      unsafe: edit && !isPatchedIn ? [edit()] : undefined,
    });
  }
}

/** A rule may name the field that it is about. */
function placeOf(fault: Fault, resource: Resource): Field {
  const field = resource.at(...fault.path);
  const inner = fault.kind === "rule" ? String(fault.rule.fieldPath ?? "").matchAll(/\.([^.[]+)|\['([^']*)'\]/g) : [];
  return field.at(...[...inner].map(([, plain, quoted]) => plain ?? quoted ?? ""));
}
