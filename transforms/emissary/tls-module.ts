// The `tls` Module, and the `tls` setting of the `ambassador` Module. Each of their keys stood for a TLSContext.
import {
  type Context,
  type Field,
  isWrittenOut,
  Migration,
  type Resource,
  type Value,
} from "../../src/plugin/index.ts";
import { CURRENT, operator } from "./operator.ts";
import { OBJECT_NAME } from "./values.ts";

const CERTIFICATE_KEYS = ["secret", "cert_chain_file", "private_key_file", "alpn_protocols", "redirect_cleartext_from"];

/** The keys of `client`, and their names in a TLSContext. */
const CLIENT_KEYS = new Map([
  ["secret", "ca_secret"],
  ["cacert_chain_file", "cacert_chain_file"],
  ["cert_required", "cert_required"],
]);

interface TlsContext {
  readonly name: string;
  readonly spec: Record<string, Value>;
}

function settingsOf(name: Value | undefined, spec: Field): Field | undefined {
  return name === "tls" ? spec.at("config") : name === "ambassador" ? spec.at("config", "tls") : undefined;
}

/** Undefined if some part of the settings is not understood. */
export function contextsOfModule(name: Value | undefined, spec: Field): TlsContext[] | undefined {
  const settings = settingsOf(name, spec);
  if (!settings || settings.state === "absent") return [];
  const isUnderstood = (section: Field) => {
    const keys = section.key === "client" ? [...CLIENT_KEYS.keys()] : CERTIFICATE_KEYS;
    return (
      section.isMap &&
      section
        .entries()
        .every((field) => (field.key === "enabled" ? field.boolean !== undefined : keys.includes(String(field.key))))
    );
  };
  if (!settings.isMap || !isWrittenOut(settings) || !settings.entries().every(isUnderstood)) return undefined;

  const isOn = (section: Field) => section.exists && section.at("enabled").boolean !== false;
  const valuesOf = (section: Field) => section.entries().filter(({ key, value }) => key !== "enabled" && value);
  return settings
    .entries()
    .filter((section) => section.key !== "client" && isOn(section))
    .map((section) => {
      const own: Record<string, Value> = Object.fromEntries(valuesOf(section).map(({ key, value }) => [key, value]));
      if (!own.secret && !own.cert_chain_file && !own.private_key_file) own.secret = "ambassador-certs";
      if (section.key !== "server") return { name: String(section.key), spec: own };
      const client = settings.at("client");
      if (isOn(client)) {
        for (const { key, value = null } of valuesOf(client)) own[CLIENT_KEYS.get(String(key)) ?? ""] = value;
        if (!own.ca_secret && !own.cacert_chain_file) own.ca_secret = "ambassador-cacert";
      }
      return { name: "server", spec: { hosts: ["*"], ...own } };
    });
}

/** Reports the Module's TLS settings, if it has any. */
export function migrateTlsModule(resource: Resource, context: Context): void {
  const spec = resource.at("spec");
  const settings = settingsOf(resource.name, spec);
  if (!settings?.exists || operator.oldDefinition(context, { apiVersion: CURRENT, kind: "TLSContext" })) return;
  const migration = new Migration(resource, context, {
    cause: "Since Emissary 2, TLS is not set in a Module.",
    check: "tls-module",
  });
  const contexts = migration.isPatched(settings) ? undefined : contextsOfModule(resource.name, spec);
  if (!contexts || contexts.some(({ name }) => !OBJECT_NAME.test(name))) {
    migration.block(
      "Write a TLSContext for each of these sections, and a Host for the one that serves clients.",
      settings,
    );
  } else {
    const id = spec.at("ambassador_id").value;
    const namespace = resource.at("metadata", "namespace").value;
    const additions = contexts.map(({ name, spec }) => {
      const metadata = { name, ...(namespace && { namespace }) };
      return resource.addObject({
        apiVersion: CURRENT,
        kind: "TLSContext",
        metadata,
        spec: { ...(id && { ambassador_id: [id].flat() }), ...spec },
      });
    });
    const isAlone = settings.parent?.entries().length === 1;
    const removal =
      resource.name === "tls" ? resource.removeObject() : isAlone ? spec.at("config").set({}) : settings.remove();
    migration.change(settings, "replace these settings with TLSContexts", ...additions, removal);
    migration.risk(
      "Check that their secrets are in this namespace, and that no other TLSContext has one of their names.",
    );
  }
  migration.report();
}
