import type { Field } from "../../src/plugin/index.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isEmpty } from "./fields.ts";
import { keepOldDefaults } from "./old-defaults.ts";

export function migrateWebhooks(migration: ApiMigration): void {
  if (migration.to.version !== "v1") return;
  const webhooks = migration.itemsOf(migration.resource.at("webhooks")).filter(({ isMap }) => isMap);
  for (const webhook of webhooks) {
    // A patch names a webhook without saying where it is served.
    const client = migration.built(webhook).at("clientConfig");
    const isWhole =
      !migration.resource.partial &&
      (client.state === "unknown" || client.at("url").exists || client.at("service").exists);
    if (isWhole) addReviewVersions(migration, webhook.at("admissionReviewVersions"));
    declareSideEffects(migration, webhook.at("sideEffects"), isWhole);
    if (!isWhole) continue;
    const { string: name } = webhook.at("name");
    const live = migration.resource.live
      ?.at("webhooks")
      .items()
      .find((each) => each.at("name").string === name);
    keepOldDefaults(
      migration,
      [
        {
          field: webhook.at("failurePolicy"),
          value: "Ignore",
          replacement: "Fail",
          otherwise: "requests are refused while the webhook is down",
        },
        {
          field: webhook.at("matchPolicy"),
          value: "Exact",
          replacement: "Equivalent",
          otherwise: "the webhook is also called for other versions of its resources",
        },
        {
          field: webhook.at("timeoutSeconds"),
          value: 30,
          replacement: 10,
          otherwise: "a call times out after 10 seconds, not 30",
        },
      ],
      live,
    );
  }
  makeNamesUnique(migration, webhooks);
}

function addReviewVersions(migration: ApiMigration, field: Field): void {
  if (!isEmpty(migration.built(field)) && !(field.conditional && migration.lacks(field))) return;
  const edit = field.isList && !field.conditional ? field.set(["v1beta1"]) : field.setDefault(["v1beta1"]);
  migration.change(field, "add admissionReviewVersions v1beta1", edit);
}

function declareSideEffects(migration: ApiMigration, field: Field, isWhole: boolean): void {
  const isRefused = field.string === "Unknown" || field.string === "Some";
  if (!isRefused && !(isWhole && migration.lacks(migration.built(field)))) return;
  const value = field.string === "Some" ? "NoneOnDryRun" : "None";
  migration.change(
    field,
    `set sideEffects to ${value}`,
    field.conditional && !isRefused ? field.setDefault(value) : field.set(value),
  );
  migration.risk("Check that the webhook has no side effects during a dry run.");
}

/**
 * kubectl and Helm merge webhooks by name. If one twin kept the old name, the patch would delete it from the live
 * object along with the other, so all of them get a new one.
 */
function makeNamesUnique(migration: ApiMigration, webhooks: readonly Field[]): void {
  const names = webhooks.filter(({ conditional }) => !conditional).map((webhook) => webhook.at("name"));
  const taken = new Set(names.map(({ text }) => text));
  const repeated = names.filter(
    (field) => field.text && names.some((other) => other !== field && other.text === field.text),
  );
  for (const field of repeated) {
    const name = field.string;
    if (name === undefined) {
      migration.block("Several webhooks have the same name, which v1 refuses. Give each of them a new name.", field);
      return;
    }
    let unique = name;
    for (let n = 1; taken.has(unique); n++) unique = name.replace(/\.|$/, `-${n}$&`);
    taken.add(unique);
    migration.change(field, "give each webhook its own name", field.set(unique));
    migration.warn(
      field,
      "v1 requires unique webhook names, so this one gets a number. The new name shows in metrics and audit logs.",
    );
  }
}
