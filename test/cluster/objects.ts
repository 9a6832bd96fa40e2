// Asks real servers what they make of an object.
import { collectionPath, discover, send } from "../../scripts/cluster/client.ts";
import { readValues } from "../../src/yaml/index.ts";
import { server } from "./support.ts";

/** Between them these serve each removed version beside its successor. */
const RELEASES = ["1.15", "1.21", "1.24", "1.29", "1.34"];
const discoveries = new Map();

export function objectsIn(text: string) {
  return readValues(text).flatMap((value) => (value?.kind === "List" ? value.items : (value ?? [])));
}

export async function pathOf(connection, { apiVersion, kind, metadata }) {
  if (!discoveries.has(connection.url)) discoveries.set(connection.url, await discover(connection));
  const served = discoveries.get(connection.url).find((each) => each.apiVersion === apiVersion && each.kind === kind);
  return served && collectionPath(served, metadata?.namespace);
}

/** Undefined when the server would create the object. */
export async function refusal(object, release?: string) {
  const connection = await server(release);
  const path = await pathOf(connection, object);
  if (!path) return `${object.apiVersion} ${object.kind} is not served`;
  const { ok, body } = await send(connection, "POST", `${path}?dryRun=All&fieldValidation=Strict`, object);
  return ok ? undefined : body.message;
}

/** What a server stores for the old object and for the new one, both read at the new version. */
export async function storedForms(before, after) {
  for (const release of RELEASES) {
    const connection = await server(release, { everyApi: true });
    const [from, to] = [await pathOf(connection, before), await pathOf(connection, after)];
    if (!from || !to) continue;
    const forms = [];
    for (const [path, object] of [
      [from, before],
      [to, after],
    ]) {
      const created = await send(connection, "POST", path, object);
      if (!created.ok)
        throw new Error(`${release} refuses ${object.apiVersion} ${object.kind}: ${created.body.message}`);
      const address = `${to}/${object.metadata.name}`;
      forms.push(meaningOf((await send(connection, "GET", address)).body));
      await remove(connection, address);
    }
    return forms;
  }
  throw new Error(`no server has both ${before.apiVersion} and ${after.apiVersion}`);
}

export async function remove(connection, address: string) {
  await send(connection, "DELETE", `${address}?propagationPolicy=Background`);
  while ((await send(connection, "GET", address)).ok) await new Promise((resolve) => setTimeout(resolve, 50));
}

/** Without what the server adds, and without the differences that a migration has to make. */
function meaningOf({ status, metadata: { name, labels }, ...object }) {
  const { spec } = object;
  if (object.kind === "PodDisruptionBudget" && JSON.stringify(spec.selector ?? {}).includes("empty-selector"))
    delete spec.selector;
  if (object.kind === "HorizontalPodAutoscaler") spec.metrics.sort((a, b) => a.type.localeCompare(b.type));
  if (object.kind === "CustomResourceDefinition") {
    // A schema is judged by what it stores: see definitions.test.ts.
    delete spec.preserveUnknownFields;
    for (const version of spec.versions) delete version.schema;
  }
  return { name, labels, ...object };
}
