// Dynamic resource allocation: the kinds of resource.k8s.io.
import type { Field } from "../../src/plugin/index.ts";
import { isOpaque } from "./fields.ts";
import type { Migration } from "./migration.ts";

const EXACT_REQUEST = new Set<Field["key"]>([
  "deviceClassName",
  "selectors",
  "allocationMode",
  "count",
  "adminAccess",
  "tolerations",
  "capacity",
]);

export function migrateResourceClaim(migration: Migration): void {
  const { resource, from } = migration;
  const spec = from.kind === "ResourceClaim" ? resource.at("spec") : resource.at("spec", "spec");
  if (isFirstDesign(migration)) return;
  refuseControlPlaneAllocation(migration, spec.at("controller"));
  if (!hasFinalShape(migration.to.version)) return;
  const step = "move the fields of each request under exactly";
  const requests = spec.at("devices", "requests");
  for (const request of hasFinalShape(from.version) ? requests.items() : migration.itemsOf(requests, step)) {
    for (const field of request.entries()) {
      if (EXACT_REQUEST.has(field.key)) migration.move(field, request.at("exactly", String(field.key)), step);
    }
  }
}

export function migrateResourceSlice(migration: Migration): void {
  if (isFirstDesign(migration)) return;
  const step = "move what each device holds under basic up one level";
  for (const device of migration.resource.at("spec", "devices").items()) {
    const basic = device.at("basic");
    if (!migration.has(basic)) continue;
    if (migration.from.version === "v1alpha3" && !migration.repairing) {
      for (const amount of basic.at("capacity").entries()) {
        if (!amount.isMap)
          migration.change(amount, "write each capacity as a value", amount.set({ value: amount.value ?? null }));
      }
    }
    if (!hasFinalShape(migration.to.version)) continue;
    if (isOpaque(basic)) migration.block(basic, step);
    for (const field of basic.entries()) migration.move(field, device.at(String(field.key)), step, { before: "basic" });
    migration.drop(basic, step);
  }
}

export function migrateDeviceClass(migration: Migration): void {
  refuseControlPlaneAllocation(migration, migration.resource.at("spec", "suitableNodes"));
}

function hasFinalShape(version: string): boolean {
  return version === "v1" || version === "v1beta2";
}

function isFirstDesign(migration: Migration): boolean {
  if (migration.from.version !== "v1alpha1" && migration.from.version !== "v1alpha2") return false;
  if (!migration.repairing) {
    migration.block(
      migration.resource,
      "the API was designed anew in 1.31, so rewrite the object around a DeviceClass of your driver",
    );
  }
  return true;
}

function refuseControlPlaneAllocation(migration: Migration, field: Field): void {
  if (migration.repairing || !field.exists) return;
  migration.block(
    field,
    `${migration.name(field)} went in 1.32, so use a driver that publishes ResourceSlices and remove it`,
  );
}
