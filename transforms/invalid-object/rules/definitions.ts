// apiextensions-apiserver/pkg/apis/apiextensions/validation: a CustomResourceDefinition, but for its schemas.
import type { Node, Rule } from "../node.ts";
import { format, letterLabel, matching, subdomain } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import { atMost, choice, each, needs, onlyWith, unique, when } from "../vocabulary.ts";
import { reviewVersions, webhookClients } from "./admission.ts";
import { objectName } from "./metadata.ts";
import { structuralSchema } from "./structural.ts";

/** The name is two fields of the spec, joined by a dot. */
export const namedAfter = (first: string, second: string): Rule =>
  objectName((name) => {
    const parts = [first, second].map((path) => name.root.at("spec", ...path.split(".")));
    const wanted = parts.map(({ text }) => text).join(".");
    if (parts[0]?.isSet && name.text !== wanted)
      name.refuse("name", `The name must be spec.${first} and spec.${second}, joined by a dot. Make them agree.`);
  });

const APPROVAL = "api-approved.kubernetes.io";

function approved(group: Node): void {
  if (!/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(group.text)) return;
  if (!/^(?:unapproved|[a-z][-+.\w]*:\/\/[^/])/i.test(group.root.at("metadata", "annotations", APPROVAL).text))
    group.refuse(
      "definition",
      `A group under k8s.io or kubernetes.io needs the annotation ${APPROVAL}. Add it, with the URL of the approval or "unapproved".`,
    );
}

function oneStored(versions: Node): void {
  if (versions.isSet && versions.children().filter((version) => version.at("storage").value === true).length !== 1)
    versions.refuse(
      "definition",
      "Exactly one version must have storage: true. Set it on the one to store, and on no other.",
      { at: "key" },
    );
}

const kindName = format("name", 'at most 63 letters, digits and "-", starting with a letter', (text) =>
  letterLabel.test(text.toLowerCase()),
);
const under = (...roots: string[]) =>
  format("path", `a JSON path under ${roots.map((root) => `.${root}`).join(" or ")}`, (text) =>
    roots.some((root) => text.startsWith(`.${root}.`)),
  );
const jsonPath = matching("path", 'a JSON path that starts with "."', /^\./);

function selectable(path: Node): void {
  if (!/^(?:\.[^.[\]]+)+$/.test(path.text)) return;
  let schema = (path.within("CustomResourceDefinitionVersion") as Node).at("schema", "openAPIV3Schema");
  for (const key of path.text.slice(1).split("."))
    schema = schema.at("additionalProperties").exists
      ? schema.at("additionalProperties")
      : schema.at("properties", key);
  if (!/^(?:string|integer|boolean)$/.test(schema.at("type").text))
    path.refuse(
      "definition",
      `${path.shown} is not a string, integer or boolean field of the schema, so it cannot be selected. Correct it.`,
    );
}

export const definitions = (): Table => ({
  ...webhookClients,
  CustomResourceDefinition: { self: namedAfter("names.plural", "group") },
  CustomResourceDefinitionSpec: {
    group: [
      format(
        "name",
        "a domain name in lower case, with at least one dot",
        (text) => subdomain.test(text) && text.includes("."),
      ),
      approved,
    ],
    scope: choice("Namespaced", "Cluster"),
    versions: [unique("name"), oneStored],
    preserveUnknownFields: (node) =>
      node.value === true &&
      node.refuse(
        "definition",
        "A new CRD may not have preserveUnknownFields: true. Use x-kubernetes-preserve-unknown-fields in its schema.",
      ),
  },
  CustomResourceDefinitionNames: {
    plural: letterLabel,
    singular: letterLabel,
    kind: kindName,
    listKind: [
      kindName,
      (node) =>
        node.text === node.beside("kind").text &&
        node.refuse("conflict", "listKind must differ from kind. Remove it to get the default."),
    ],
    shortNames: each(letterLabel),
    categories: each(letterLabel),
  },
  CustomResourceDefinitionVersion: {
    name: letterLabel,
    served: "optional",
    storage: "optional",
    schema: "required",
    deprecationWarning: ["filled", onlyWith("deprecated", true), atMost(256)],
    selectableFields: [unique("jsonPath"), atMost(8)],
  },
  CustomResourceValidation: { openAPIV3Schema: ["required", structuralSchema] },
  CustomResourceColumnDefinition: {
    type: choice("string", "integer", "number", "boolean", "date"),
    format: choice("int32", "int64", "float", "double", "byte", "date", "date-time", "password"),
    jsonPath,
  },
  SelectableField: { jsonPath: [jsonPath, selectable] },
  CustomResourceSubresourceScale: {
    specReplicasPath: under("spec"),
    statusReplicasPath: under("status"),
    labelSelectorPath: under("spec", "status"),
  },
  CustomResourceConversion: {
    strategy: [choice("None", "Webhook"), needs("webhook.clientConfig", "Webhook")],
    webhook: when((node) => node.size > 0, onlyWith("strategy", "Webhook")),
  },
  WebhookConversion: {
    conversionReviewVersions: ["optional", reviewVersions],
    clientConfig: (node) => isRequired(node.beside("conversionReviewVersions")),
  },
});
