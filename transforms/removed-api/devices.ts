// Dynamic resource allocation: the kinds of resource.k8s.io.
import type { Field } from "../../src/plugin/index.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isHidden } from "./fields.ts";

const EXACT_REQUEST = new Set<Field["key"]>([
  "deviceClassName",
  "selectors",
  "allocationMode",
  "count",
  "adminAccess",
  "tolerations",
  "capacity",
]);

export function migrateResourceClaim(migration: ApiMigration): void {
  const { resource, from } = migration;
  const spec = from.kind === "ResourceClaim" ? resource.at("spec") : resource.at("spec", "spec");
  if (isFirstDesign(migration)) return;
  refuseControlPlaneAllocation(migration, spec.at("controller"));
  if (!hasFinalShape(migration.to.version)) return;
  const step = "move the settings of each request under the key exactly";
  const requests = spec.at("devices", "requests");
  for (const request of hasFinalShape(from.version) ? requests.items() : migration.itemsOf(requests)) {
    for (const field of request.entries()) {
      if (EXACT_REQUEST.has(field.key)) migration.moveTo(field, request.at("exactly", String(field.key)), { step });
    }
  }
}

export function migrateResourceSlice(migration: ApiMigration): void {
  if (isFirstDesign(migration)) return;
  const step = "move the fields of each device out of the key basic";
  for (const device of migration.resource.at("spec", "devices").items()) {
    const basic = device.at("basic");
    if (!migration.has(basic)) continue;
    if (migration.from.version === "v1alpha3" && !migration.repairing) {
      for (const amount of basic.at("capacity").entries()) {
        if (!amount.isMap)
          migration.change(
            amount,
            "put each capacity under the key value",
            amount.set({ value: amount.value ?? null }),
          );
      }
    }
    if (!hasFinalShape(migration.to.version)) continue;
    if (isHidden(basic))
      migration.block("A placeholder supplies fields of basic. Move them up one level by hand.", basic);
    for (const field of basic.entries())
      migration.moveTo(field, device.at(String(field.key)), { step, before: "basic" });
    migration.removeMap(basic, step);
  }
}

export function migrateDeviceClass(migration: ApiMigration): void {
  refuseControlPlaneAllocation(migration, migration.resource.at("spec", "suitableNodes"));
}

function hasFinalShape(version: string): boolean {
  return version === "v1" || version === "v1beta2";
}

function isFirstDesign(migration: ApiMigration): boolean {
  if (migration.from.version !== "v1alpha1" && migration.from.version !== "v1alpha2") return false;
  if (!migration.repairing) {
    migration.block("This API was redesigned in 1.31, so rewrite the object to use a DeviceClass of your driver.");
  }
  return true;
}

function refuseControlPlaneAllocation(migration: ApiMigration, field: Field): void {
  if (migration.repairing || !field.exists) return;
  migration.block(
    `${migration.name(field)} was removed in 1.32. Use a driver that publishes ResourceSlices, and remove the field.`,
    field,
  );
}
