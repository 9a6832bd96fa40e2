// Asks real servers what they make of an object.
import { collectionPath, discover, send } from "../../scripts/cluster/client.ts";
import { readValues } from "../../src/yaml/index.ts";
import { run, server } from "./support.ts";

/** Between them these serve each removed version beside its successor. */
const RELEASES = ["1.15", "1.21", "1.24", "1.29", "1.34"];
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
/** Without the OpenAPI document, which is slow to fetch. */
const APPLY = ["apply", "--validate=false", "--openapi-patch=false", "-f", "-"];
const discoveries = new Map();

export function objectsIn(text: string) {
  return readValues(text).flatMap((value) => (value?.kind === "List" ? value.items : (value ?? [])));
}

export async function pathOf(connection, { apiVersion, kind, metadata }) {
  if (!discoveries.has(connection.url)) discoveries.set(connection.url, await discover(connection));
  const served = discoveries.get(connection.url).find((each) => each.apiVersion === apiVersion && each.kind === kind);
  return served && collectionPath(served, metadata?.namespace);
}

async function ensureNamespace(connection, { metadata }) {
  if (metadata?.namespace)
    await send(connection, "POST", "/api/v1/namespaces", { metadata: { name: metadata.namespace } });
}

/** Undefined when the server would create the object. */
export async function refusal(object, release?: string) {
  const connection = await server(release);
  const path = await pathOf(connection, object);
  if (!path) return `${object.apiVersion} ${object.kind} is not served`;
  await ensureNamespace(connection, object);
  const { ok, body } = await send(connection, "POST", `${path}?dryRun=All&fieldValidation=Strict`, object);
  // A Namespace may be there already, for another object.
  return ok || body.reason === "AlreadyExists" ? undefined : body.message;
}

/**
 * What a server stores, read at the new version: for the old object, for the new one applied over that, and for the new
 * one alone. Undefined when no server stores the old object.
 */
export async function storedForms(before, after) {
  for (const release of RELEASES) {
    const connection = await server(release, { everyApi: true });
    const [from, to] = [await pathOf(connection, before), await pathOf(connection, after)];
    if (!from || !to || !before.metadata?.name) continue;
    const address = `${to}/${after.metadata.name}`;
    const read = async () => formOf((await send(connection, "GET", address)).body);

    await ensureNamespace(connection, before);
    if (!(await send(connection, "POST", from, asApplied(before))).ok) return undefined;
    const old = await read();
    const applied = await run("kubectl", APPLY, { input: JSON.stringify(after), server: connection });
    const upgraded = await read();
    await remove(connection, address);
    if (applied.status !== 0) throw new Error(`${release} refuses the upgrade: ${applied.stderr}`);

    const created = await send(connection, "POST", to, after);
    if (!created.ok) throw new Error(`${release} refuses ${after.apiVersion} ${after.kind}: ${created.body.message}`);
    const fresh = await read();
    await remove(connection, address);
    return { old, upgraded, fresh };
  }
  return undefined;
}

/** The object as `kubectl apply` creates it, with the record that the next apply works from. */
function asApplied(object) {
  const annotations = { ...object.metadata.annotations, [LAST_APPLIED]: JSON.stringify(object) };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

export async function remove(connection, address: string) {
  await send(connection, "DELETE", `${address}?propagationPolicy=Background`);
  while ((await send(connection, "GET", address)).ok) await new Promise((resolve) => setTimeout(resolve, 50));
}

/** The object without what the server adds. */
function formOf({ status, metadata: { name, labels }, ...object }) {
  const stored = { name, labels, ...object };
  return { stored, meaning: meaningOf(structuredClone(stored)) };
}

/** Without the differences that a migration has to make. */
function meaningOf(object) {
  const { spec } = object;
  for (const webhook of object.webhooks ?? []) webhook.name = webhook.name.replace(/-\d+\./, ".");
  if (object.kind === "PodDisruptionBudget" && JSON.stringify(spec.selector ?? {}).includes("empty-selector"))
    delete spec.selector;
  if (object.kind === "HorizontalPodAutoscaler") spec.metrics?.sort((a, b) => a.type.localeCompare(b.type));
  if (object.kind === "CustomResourceDefinition") {
    // A schema is judged by what it stores: see definitions.test.ts.
    delete spec.preserveUnknownFields;
    for (const version of spec.versions) delete version.schema;
  }
  return object;
}
