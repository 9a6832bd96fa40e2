// The settings of the `ambassador` Module that now belong to Listeners and Hosts.
import { type Context, type Field, Migration, nearest, type Resource } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import type { Installation } from "./installation.ts";

/** Settings of the `ambassador` Module that Emissary ignores, and what does their work now. */
export const MOVED_SETTINGS = new Map([
  ["service_port", "each Listener's port"],
  ["use_proxy_proto", "PROXY in each Listener's protocolStack"],
  ["x_forwarded_proto_redirect", "each Host's requestPolicy"],
  ["xff_num_trusted_hops", "each Listener's l7Depth"],
]);

/** The `protocolStack` that a Listener's `protocol` stands for. */
const STACKS = new Map([
  ["HTTP", ["HTTP", "TCP"]],
  ["HTTPS", ["TLS", "HTTP", "TCP"]],
]);

export function movedSettings(spec: Field): Field[] {
  return [...MOVED_SETTINGS.keys()].map((key) => spec.at("config", key)).filter((setting) => setting.exists);
}

/** A setting is removed only once it is known to act elsewhere. */
export function removeSettings(migration: Migration, installation: Installation, addsListeners: boolean): void {
  const { resource } = migration;
  const config = resource.at("spec", "config");
  const settings = movedSettings(resource.at("spec"));
  // The installation knows a Module that has just been lifted out of an annotation only as that annotation.
  const old =
    installation.modules.find(({ owner }) => owner.id === resource.id) ??
    installation.modules.find(({ owner }) => owner.kind !== "Module");
  const hasHosts = installation.hosts.length + installation.terminations.length > 0;
  const isCarried = (setting: Field) => {
    if (setting.value === false || setting.value === 0) return true;
    if (!old || migration.isPatched(setting)) return false;
    if (installation.listeners.length === 0) return setting.key !== "x_forwarded_proto_redirect" || !hasHosts;
    return setting.state === "known" && ["use_proxy_proto", "xff_num_trusted_hops"].includes(String(setting.key));
  };
  const carried = settings.filter(isCarried);
  for (const setting of settings.filter((each) => !carried.includes(each))) {
    const message = `Emissary 2 and later ignore ${setting.key}. Remove it, and set ${MOVED_SETTINGS.get(String(setting.key))}.`;
    migration.context.report(setting, message, { check: "module-setting", at: "key" });
  }
  const [first] = carried;
  if (!first) return;
  const edits =
    carried.length === config.entries().length ? [config.set({})] : carried.map((setting) => setting.remove());
  migration.change(first, `remove ${inWords(carried.map(({ key }) => String(key)))} from the Module`, ...edits);
  if (!addsListeners) migration.risk("Check that the Listeners and Hosts now have these settings.");
}

/** Gives a Listener that is already written the settings of the Module. */
export function updateListener(resource: Resource, context: Context, { modules }: Installation): void {
  const [owner] = nearest(
    resource,
    modules.map((each) => each.owner),
  );
  const config = modules.find((each) => each.owner === owner)?.spec.at("config");
  if (!config) return;
  const spec = resource.at("spec");
  const migration = new Migration(resource, context, {
    cause: "Emissary ignores some settings of the ambassador Module, and this Listener lacks them.",
    check: "module-setting",
  });
  const hops = config.at("xff_num_trusted_hops").number;
  if (hops && spec.at("l7Depth").state === "absent")
    migration.change(spec, `set l7Depth to ${hops}`, spec.at("l7Depth").set(hops));
  const [protocol, stack] = [spec.at("protocol"), spec.at("protocolStack")];
  // A placeholder may be PROXY already.
  const layers = stack.isList
    ? stack.items().map(({ string }) => string ?? "PROXY")
    : STACKS.get(protocol.string ?? "");
  if (config.at("use_proxy_proto").boolean && layers?.includes("TCP") && !layers.includes("PROXY")) {
    const edits = stack.isList
      ? [stack.set(["PROXY", ...layers])]
      : [protocol.set(["PROXY", ...layers]), protocol.rename("protocolStack")];
    migration.change(spec, "put PROXY first in protocolStack", ...edits);
  }
  migration.risk("Check that they suit the load balancer in front of this port.");
  migration.report();
}
