// Breaks custom resources, and compares what manifix says of each with what a server says.
import { setTimeout as sleep } from "node:timers/promises";
import { send } from "../../../scripts/cluster/client.ts";
import { fix } from "../../../src/index.ts";

const TEXTS = [
  ...[
    "",
    " ",
    "a",
    "ab",
    "Up Stream",
    " ab",
    "a/b/c",
    ".hidden",
    "😀",
    "éé",
    "ÉCLUSE",
    `${"a".repeat(40)}!`,
    "x".repeat(300),
  ],
  ...[
    "5",
    "true",
    "50%",
    "1Gi",
    "1073741823",
    "1.5G",
    "100m",
    "1e3",
    "1GB",
    "90s",
    "89s",
    "1.5h",
    "3 days",
    "-5m",
    "0",
  ],
  ...[
    "10.0.0.1",
    "010.0.0.1",
    "10.0.0.256",
    "11.0.0.1",
    "::1",
    "::ffff:10.0.0.1",
    "fe80::1%eth0",
    "00001::",
    "10.0.0.0/25",
  ],
  ...[
    "10.0.0.1/8",
    "10.0.0.0/33",
    "10.0.0.0/08",
    "example.com",
    "my-pier",
    "a-b",
    "pier.example.c0m",
    "/path",
    "http://a b/",
  ],
  ...["mailto:x", "Desk <desk@example.com>", "desk@", "2023-02-29", "1999-12-31T23:59:59Z", "2024-01-01 10:00:00"],
  ...["2024-01-01t10:00:00.5+01:00", "2024-01-01T24:00:00Z", "YQ==", "YQ=", "YQ==\n", "0200.5e10.0001"],
];
const OTHERS = [null, true, 0, -1, 7, 9, 1.5, 0.25, 100, 70000, 2 ** 31, 1e30, [], ["a"], [null], {}, { stray: 1 }];

/** Every object that differs from this one by one slip. */
export function* breakages(object, path = []) {
  const holder = path.reduce((inner, key) => inner[key], object);
  for (const key of Object.keys(holder)) {
    const value = holder[key];
    const broken = (how: string, change) => ({
      how: `${[...path, key].join(".")} ${how}`,
      make() {
        const copy = structuredClone(object);
        change(path.reduce((inner, step) => inner[step], copy));
        return copy;
      },
    });
    const set = (other) =>
      broken(`= ${JSON.stringify(other)?.slice(0, 50)}`, (map) => Object.assign(map, { [key]: other }));
    if (path.length === 0 && (key === "apiVersion" || key === "kind")) continue;
    // The namespace is part of the request's address.
    if (path.length === 1 && key === "namespace" && path[0] === "metadata") continue;
    if (Array.isArray(holder)) {
      yield broken("removed", (list) => list.splice(Number(key), 1));
      yield broken("repeated", (list) => list.push(value));
    } else {
      yield broken("removed", (map) => delete map[key]);
      for (const name of [`${key}s`, key.toUpperCase()])
        yield broken(`renamed ${name}`, (map) => delete Object.assign(map, { [name]: value })[key]);
    }
    yield* [...OTHERS, [value], JSON.stringify(value)].map(set);
    if (typeof value === "string") yield* [...TEXTS, value.toLowerCase(), value.toUpperCase()].map(set);
    else if (value && typeof value === "object") yield* breakages(object, [...path, key]);
  }
}

export function collectionOf({ spec }, apiVersion: string, namespace = "default") {
  return `/apis/${apiVersion}/${spec.scope === "Cluster" ? "" : `namespaces/${namespace}/`}${spec.names.plural}`;
}

/** Resolves once the server serves the CRD. */
export async function install(connection, definition) {
  const { ok, body } = await send(
    connection,
    "POST",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
    definition,
  );
  if (!ok) throw new Error(body.message);
  const { group, versions } = definition.spec;
  const path = collectionOf(definition, `${group}/${versions.find(({ served }) => served).name}`);
  for (let tries = 0; !(await send(connection, "GET", path)).ok; tries++) {
    if (tries > 300) throw new Error(`${path} is not served`);
    await sleep(100);
  }
}

/** For each object, why the server refuses it and why manifix does. Either is undefined if it accepts. */
export async function verdicts(connection, definition, objects) {
  const text = objects.map((object) => JSON.stringify(object)).join("\n---\n");
  const { findings } = await fix(text, { crds: JSON.stringify(definition), strict: true, only: ["invalid-object"] });
  const errors = new Map(
    findings.filter(({ severity }) => severity === "error").map(({ line, message }) => [(line - 1) / 2, message]),
  );
  const all = [];
  const waiting = objects.entries();
  const ask = async () => {
    for (const [index, object] of waiting) {
      const path = collectionOf(definition, object.apiVersion, object.metadata?.namespace || undefined);
      const { ok, body } = await send(connection, "POST", `${path}?dryRun=All&fieldValidation=Strict`, object);
      all[index] = { server: ok ? undefined : (body.message ?? body), manifix: errors.get(index) };
    }
  };
  await Promise.all(Array.from({ length: 4 }, ask));
  return all;
}
