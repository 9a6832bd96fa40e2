// Reads field specs: those of the files under `configurations`, and those beside a label or a plugin.
import type { Value } from "../../../plugin/index.ts";
import type { ConfiguredSpec, FieldSpec, Reference, SpecSection } from "../model.ts";
import { itemsAt, type Snippet, settingOf, snippetAt, textOf } from "./snippets.ts";

const SECTIONS: readonly SpecSection[] = [
  "commonLabels",
  "labels",
  "templateLabels",
  "volumeClaimTemplateLabels",
  "commonAnnotations",
  "namePrefix",
  "nameSuffix",
  "namespace",
  "replicas",
  "images",
  "varReference",
];

export function readConfiguration(document: Snippet): ConfiguredSpec[] {
  const plain = SECTIONS.flatMap((section) =>
    itemsAt(document, section).map((spec) => ({
      ...readFieldSpec(spec.value),
      section,
      references: [specReference(spec)],
    })),
  );
  const nameReferences = itemsAt(document, "nameReference").flatMap((referent) =>
    itemsAt(referent, "fieldSpecs").map(
      (spec): ConfiguredSpec => ({
        ...readFieldSpec(spec.value),
        section: "nameReference",
        referent: readFieldSpec(referent.value),
        references: [specReference(spec), specReference(referent)],
      }),
    ),
  );
  return [...plain, ...nameReferences];
}

export function readFieldSpec(spec: Value): FieldSpec {
  return {
    group: textOf(spec, "group"),
    version: textOf(spec, "version"),
    kind: textOf(spec, "kind"),
    path: textOf(spec, "path"),
    create: settingOf(spec, "create") === true,
  };
}

export function specReference(spec: Snippet): Reference {
  return { type: "reference", role: "field spec", target: spec, fields: snippetAt(spec, "path") };
}
