import type { Edit, Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";

export function migrateCertificate(migration: PackMigration): void {
  const { spec } = migration;
  const algorithm = spec.at("keyAlgorithm");
  const encoding = spec.at("keyEncoding");
  migration.move(algorithm, ["privateKey", "algorithm"], ...upperCase(migration, algorithm));
  migration.move(spec.at("keySize"), ["privateKey", "size"]);
  migration.move(encoding, ["privateKey", "encoding"], ...upperCase(migration, encoding));
  migration.move(spec.at("organization"), ["subject", "organizations"]);
  migration.move(spec.at("emailSANs"), ["emailAddresses"]);
  migration.move(spec.at("uriSANs"), ["uris"]);
  migration.dropUsed(spec.at("acme"), "so the issuer's solvers must cover these domains");
}

function upperCase(migration: PackMigration, field: Field): Edit[] {
  if (field.string !== undefined) return [field.set(field.string.toUpperCase())];
  if (!isOpaque(field)) return [];
  if (field.expression !== undefined) {
    return [field.set(migration.context.placeholder(`{{ ${field.expression} | upper }}`))];
  }
  migration.risk(field, `a placeholder supplies ${field.key}, whose value must now be in upper case`);
  return [];
}
