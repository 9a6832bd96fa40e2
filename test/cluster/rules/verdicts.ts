// What a real server, and what manifix, says of one object.
import { stringify } from "yaml";
import { collectionPath, discover, send } from "../../../scripts/cluster/client.ts";
import { fix } from "../../../src/index.ts";

/** These depend on the cluster's state or its flags, and not on the object. */
const NOT_THE_OBJECTS_FAULT =
  /already exists|failed to lookup namespace|already allocated|not in the valid range|failed to allocate|not configured on this cluster|serviceAccountName is not set/;

/** Gives a function that says why the server refuses an object, "" if it does not, or undefined if it cannot tell. */
export async function judgeOf(connection) {
  const kinds = await discover(connection);
  return async (object) => {
    const served = kinds.find(({ apiVersion, kind }) => apiVersion === object.apiVersion && kind === object.kind);
    if (!served) return undefined;
    const body = structuredClone(object);
    // kubectl does both of these.
    if (body.metadata?.namespace && !served.namespaced) delete body.metadata.namespace;
    if (typeof body.metadata?.resourceVersion === "string") delete body.metadata.resourceVersion;
    const namespace = String(body.metadata?.namespace || "default");
    // kubectl refuses this itself, and the server would only fail to find the URL.
    if (namespace.includes("/")) return undefined;
    const path = collectionPath(served, namespace);
    const reply = await send(connection, "POST", `${path}?dryRun=All&fieldValidation=Strict`, body);
    if (reply.ok) return "";
    const message = reply.body.message ?? String(reply.body);
    return NOT_THE_OBJECTS_FAULT.test(message) ? undefined : message;
  };
}

/** The errors of a strict run, fixed or not. */
export async function errorsIn(object, target: string) {
  const text = stringify(object, { version: "1.1", aliasDuplicateObjects: false });
  const { findings } = await fix(text, {
    target,
    strict: true,
    only: ["unknown-field", "invalid-value", "invalid-object"],
  });
  return findings.filter(({ severity }) => severity === "error");
}
