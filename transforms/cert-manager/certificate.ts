import type { Field, Migration } from "../../src/plugin/index.ts";

export function migrateCertificate(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const key = spec.at("privateKey");
  moveInUpperCase(migration, spec.at("keyAlgorithm"), key.at("algorithm"));
  migration.moveTo(spec.at("keySize"), key.at("size"));
  moveInUpperCase(migration, spec.at("keyEncoding"), key.at("encoding"));
  migration.moveTo(spec.at("organization"), spec.at("subject", "organizations"));
  migration.moveTo(spec.at("emailSANs"), spec.at("emailAddresses"));
  migration.moveTo(spec.at("uriSANs"), spec.at("uris"));
  if (migration.has(spec.at("acme"))) {
    migration.remove(spec.at("acme"));
    migration.risk("The issuer's solvers now choose the challenge, so check that they cover these domains.");
  }
}

function moveInUpperCase(migration: Migration, field: Field, destination: Field): void {
  if (!migration.has(field)) return;
  if (field.string !== undefined) {
    migration.edits.push(field.set(field.string.toUpperCase()));
  } else if (field.expression !== undefined) {
    migration.edits.push(field.set(migration.context.placeholder(`{{ ${field.expression} | upper }}`)));
  } else if (field.opaque) {
    migration.risk(`A placeholder supplies ${field.key}. Check that its value is in upper case.`);
  }
  migration.moveTo(field, destination);
}
