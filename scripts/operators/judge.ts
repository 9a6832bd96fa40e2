// Judges the packs with a real API server that has the operators' current CRDs.
//
//   npx jiti scripts/operators/judge.ts CLONES [PACK…] [--others] [--library dist/index.js] [--details FOLDER]
//
// CLONES holds a clone at `owner/name` of each repository that operators.ts names. `--others` takes the objects
// of `otherExamples`.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type * as Library from "../../src/index.ts";
import { type Connection, collectionPath, send } from "../cluster/client.ts";
import { startServer } from "../cluster/server.ts";
import { currentDefinitions, type Definition } from "./definitions.ts";
import { type Example, oldObjects } from "./examples.ts";
import { type Operator, readArguments } from "./operators.ts";
import { type KubeObject, parseObjects } from "./repositories.ts";

/**
 * - `accepted`: the server takes every resulting object, with strict validation.
 * - `reported`: it does not, and an error or a warning remains. `no successor` is that for a kind that has none.
 * - `template`: it refuses a placeholder, which is not the pack's to fill.
 * - `silent`: it does not, and nothing says so.
 * - `broken`: it took the object before, and does not now, with or without the unsafe fixes.
 * - `false alarm`: it takes the result, and a finding says that the CRD would not.
 * - `unsettled`: a second run changes the result again.
 */
const VERDICTS = [
  "accepted",
  "reported",
  "no successor",
  "template",
  "silent",
  "broken",
  "false alarm",
  "unsettled",
] as const;
type Verdict = (typeof VERDICTS)[number];

const DIVIDER = "# Only neighbours follow.";

const { positionals, values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    library: { type: "string", default: "src/index.ts" },
    details: { type: "string" },
    others: { type: "boolean", default: false },
  },
});
const { clones, chosen } = readArguments(positionals);
const { fix }: typeof Library = await import(resolve(flags.library));

const server = await startServer("1.34");
console.log(`| Pack | Objects | ${VERDICTS.join(" | ")} | Real, with a successor | Of those, accepted |`);
for (const [pack, operator] of chosen) {
  const definitions = currentDefinitions(clones, operator);
  await install(server, definitions);
  const results = [];
  for (const example of oldObjects(clones, operator, flags))
    results.push(await judge(pack, operator, definitions, example));
  const verdicts = results.map(({ verdict }) => verdict);
  const counts = VERDICTS.map((verdict) => verdicts.filter((each) => each === verdict).length);
  const real = results.filter(({ isReal, verdict }) => isReal && verdict !== "no successor");
  const accepted = real.filter(({ verdict }) => verdict === "accepted").length;
  const share = `${accepted} (${((100 * accepted) / real.length).toFixed(1)}%)`;
  console.log(`| ${pack} | ${results.length} | ${counts.join(" | ")} | ${real.length} | ${share} |`);
  if (flags.details) {
    mkdirSync(flags.details, { recursive: true });
    writeFileSync(join(flags.details, `${pack}.json`), JSON.stringify(results, null, 2));
  }
}
await server.stop();

async function judge(pack: string, operator: Operator, definitions: Definition[], example: Example) {
  const { origin, text, value, isReal } = example;
  const neighbours = operator.needsNeighbours
    ? example.documents.filter((each) => each !== text && isNeighbour(each, value))
    : [];
  // What is added goes after the object that asked for it, so all that comes of this one is above the divider.
  const input =
    neighbours.length > 0 ? [text, DIVIDER, ...neighbours].map((each) => `${each.trimEnd()}\n`).join("---\n") : text;
  const own = (output: string) => output.split(DIVIDER)[0] as string;
  const refusalOf = async (output: string) => {
    const objects = parseObjects(own(output));
    const refusals = await Promise.all(objects.map((object) => refusal(definitions, object)));
    return refusals.find(Boolean) ?? (objects.length === 0 ? "no object is left" : undefined);
  };

  const options = { with: [pack], unsafe: true };
  const result = await fix(input, options);
  const again = await fix(result.text, options);
  const lines = own(result.text).split("\n").length;
  const remaining = again.findings.filter(({ line, severity }) => line <= lines && severity !== "note");
  const wasAccepted = !(await refusal(definitions, value));
  const refused = await refusalOf(result.text);

  let verdict: Verdict = "reported";
  if (again.text !== result.text) verdict = "unsettled";
  else if (wasAccepted && (refused || (await refusalOf((await fix(input, { with: [pack] })).text)))) verdict = "broken";
  else if (!refused) verdict = remaining.some(isAboutSchema) && isReal ? "false alarm" : "accepted";
  else if (remaining.length === 0)
    verdict = /\$\{|\.\{ /.test(refused) || /^ +name: .?\{\{/m.test(text) ? "template" : "silent";
  else if (operator.noSuccessor?.test(`${value.apiVersion} ${value.kind}`)) verdict = "no successor";
  return { verdict, isReal, origin, refused, findings: result.findings, input: text, output: own(result.text) };
}

function isAboutSchema({ check }: Library.Finding): boolean {
  return /\/(unknown|invalid)-field$/.test(check ?? "");
}

/** A page's other examples of the same kind are alternatives to this one. */
function isNeighbour(text: string, { kind }: KubeObject): boolean {
  return parseObjects(text).some((object) => object.kind !== kind);
}

/** Why the server would not create this object, if it would not. Examples' names are often placeholders. */
async function refusal(definitions: Definition[], object: KubeObject): Promise<string | undefined> {
  const { apiVersion, kind } = object;
  const spec = definitions.find(
    ({ spec }) => spec.names.kind === kind && apiVersion.startsWith(`${spec.group}/`),
  )?.spec;
  if (!spec && kind !== "ConfigMap") return `no CRD defines ${apiVersion} ${kind}`;
  const resource = spec?.names.plural ?? "configmaps";
  const served = { apiVersion, kind, resource, namespaced: spec?.scope !== "Cluster", verbs: [] };
  const path = `${collectionPath(served)}?dryRun=All&fieldValidation=Strict`;
  const reply = await send<{ message?: string }>(server, "POST", path, { ...object, metadata: { name: "example" } });
  return reply.ok ? undefined : (reply.body.message ?? `${apiVersion} is not served`);
}

async function install(server: Connection, definitions: Definition[]): Promise<void> {
  for (const definition of definitions) {
    const reply = await send(server, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
    if (!reply.ok) throw new Error(`${definition.metadata.name} was refused: ${JSON.stringify(reply.body)}`);
  }
  for (const { spec } of definitions) {
    const path = `/apis/${spec.group}/${spec.versions[0]?.name}/${spec.names.plural}`;
    for (let tries = 0; !(await send(server, "GET", path)).ok; tries++) {
      if (tries === 100) throw new Error(`${path} is not served`);
      await sleep(200);
    }
  }
  // For its first five seconds, the server delays each create of a new kind.
  await sleep(5000);
}
