// Breaks valid objects in the ways that people do. It knows the schema, and none of the rules under test.
import { createCluster } from "../../../src/kube/cluster.ts";

const TEXTS = [
  ...[
    "",
    " ",
    "My_App",
    "my app",
    "my.app",
    "-web",
    "web-",
    "1st",
    "a".repeat(16),
    "a".repeat(64),
    "a".repeat(254),
    "é",
  ],
  ...[
    "<CHANGE_ME>",
    "a/b",
    "a/b/c",
    "/abs",
    "../up",
    "a/../b",
    "..",
    "a//b",
    "*",
    "*.example.com",
    "a:b",
    "a=b",
    "v1.2+3",
  ],
  ...[
    "https://example.com",
    "http://example.com/x",
    "example.com:443",
    "10.0.0.1",
    "10.0.0.256",
    "10.0.0.0/33",
    "127.0.0.1",
    "::1",
  ],
  ...["10.0.0.0/24", "80", "0%", "50%", "150%", "1.5", "None", "Always", "Never", "true", "default", "cpu", "system-x"],
  ...[
    "0 0 * * * *",
    "60 * * * *",
    "0 0 * * 7",
    "@daily",
    "Mars/Base",
    "UTC",
    "not base64!",
    "YQ",
    "rbac.authorization.k8s.io/v1",
  ],
];
const NUMBERS = [-1, 0, 0, 1, 2, 15, 101, 256, 644, 1801, 3601, 30080, 65536, 100001, 2_000_000_000, 3_000_000_000];
const AMOUNTS = ["-1", "0", "1m", "0.5", "3", "10Gi", "100Ti", "2gi", "512MB", "1 Gi", "lots"];

export function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const isMap = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Every value of an object, with what holds it. */
function slotsOf(holder, outer, path = "") {
  return Object.keys(holder).flatMap((name) => {
    if (path === "" && /^(?:apiVersion|kind|status)$/.test(name)) return [];
    const key = Array.isArray(holder) ? Number(name) : name;
    const value = holder[key];
    const schema = outer?.items ?? outer?.fields?.[key] ?? outer?.values;
    const slot = { holder, key, value, schema, outer, path: `${path}.${key}` };
    return [slot, ...(typeof value === "object" && value !== null ? slotsOf(value, schema, slot.path) : [])];
  });
}

/** Gives endless broken copies of `objects`, each with one or two changes. `only` limits the kinds of change. */
export function* breakages(objects, release: string, seed: number, only?: RegExp) {
  const random = seeded(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const cluster = createCluster(release);
  const slotsIn = (object) => slotsOf(object, cluster.schema(object.apiVersion, object.kind));
  const everySlot = objects.flatMap(slotsIn);
  const examples = new Map();
  for (const slot of everySlot) {
    const id = `${slot.outer?.name}.${slot.key}`;
    if (!examples.has(id)) examples.set(id, []);
    examples.get(id).push(slot);
  }

  function invented(schema, depth = 0) {
    if (schema.enum) return pick(schema.enum);
    if (schema.items) return [invented(schema.items, depth)];
    if (schema.values) return { [pick(["app", "cpu", "storage", "example.com/x"])]: invented(schema.values, depth) };
    if (schema.fields) {
      const names = Object.keys(schema.fields).filter(
        (name) => schema.required?.includes(name) || random() < 0.3 / (depth * depth + 1),
      );
      return Object.fromEntries(names.map((name) => [name, invented(schema.fields[name], depth + 1)]));
    }
    if (schema.type === "boolean") return random() < 0.6;
    if (schema.type === "quantity") return pick(AMOUNTS.slice(0, 7));
    if (schema.type === "string") return random() < 0.6 ? "plain" : pick(TEXTS);
    return schema.type === "any" ? {} : pick(NUMBERS);
  }

  const put = ({ holder, key }, value) => {
    holder[key] = value;
  };
  const remove = ({ holder, key }) => (Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key]);
  const rename = (slot, key) => remove(slot) && put({ ...slot, key }, slot.value);
  const misspelt = (text) => {
    const at = Math.floor(random() * text.length);
    return text.slice(0, at) + text.slice(at + 1);
  };
  const isText = ({ value }) => typeof value === "string";
  const isList = ({ value }) => Array.isArray(value) && value.length > 0;
  const isStruct = ({ value, schema }) => isMap(value) && schema?.fields;
  const lacking = ({ value, schema }) => pick(Object.keys(schema.fields).filter((name) => !(name in value))) ?? "name";

  /** Each has a weight, the values that it applies to, and the change. */
  const changes = {
    remove: [4, () => true, remove],
    empty: [
      1,
      () => true,
      (slot) => put(slot, pick([null, isText(slot) ? "" : isList(slot) ? [] : isMap(slot.value) ? {} : 0])),
    ],
    text: [5, isText, (slot) => put(slot, pick(TEXTS))],
    respell: [
      3,
      isText,
      (slot) => {
        const { value } = slot;
        put(
          slot,
          pick([
            value.toUpperCase(),
            value.toLowerCase(),
            misspelt(value),
            `${value} `,
            `${value}_1`,
            `${value}.`,
            `/${value}`,
            value.slice(1),
          ]),
        );
      },
    ],
    number: [3, ({ value }) => typeof value === "number", (slot) => put(slot, pick(NUMBERS))],
    amount: [1, ({ schema }) => schema?.type === "quantity", (slot) => put(slot, pick(AMOUNTS))],
    choice: [
      2,
      ({ value, schema }) => schema?.enum || typeof value === "boolean",
      (slot) => put(slot, slot.schema?.enum ? pick(slot.schema.enum) : !slot.value),
    ],
    repeat: [2, isList, ({ value }) => value.push(structuredClone(pick(value)))],
    key: [1, ({ outer }) => outer?.values, (slot) => rename(slot, pick(TEXTS))],
    field: [1, ({ outer, holder }) => outer?.fields && isMap(holder), (slot) => rename(slot, misspelt(slot.key))],
    type: [
      1,
      () => true,
      (slot) => put(slot, pick([String(slot.value), 7, true, [slot.value], isList(slot) ? slot.value[0] : 1.5])),
    ],
    add: [
      4,
      isStruct,
      (slot) => {
        const name = lacking(slot);
        if (slot.schema.fields[name]) slot.value[name] = invented(slot.schema.fields[name]);
      },
    ],
    paste: [
      3,
      isStruct,
      (slot) => {
        const name = lacking(slot);
        const example = pick(examples.get(`${slot.schema.name}.${name}`) ?? []);
        if (example) slot.value[name] = structuredClone(example.value);
      },
    ],
    swap: [
      1,
      isText,
      (slot, slots) => {
        const other = pick(slots.filter(isText));
        put(slot, other.value);
        put(other, slot.value);
      },
    ],
    outdent: [
      1,
      ({ holder }) => isMap(holder),
      (slot, slots) => {
        const outer = slots.findLast(
          ({ value, path }) => isMap(value) && value !== slot.holder && slot.path.startsWith(`${path}.`),
        );
        if (outer && remove(slot)) outer.value[slot.key] = slot.value;
      },
    ],
    indent: [
      1,
      ({ holder }) => isMap(holder),
      (slot) => {
        const inner = pick(Object.values(slot.holder).filter((value) => isMap(value) && value !== slot.value));
        if (inner && remove(slot)) inner[slot.key] = slot.value;
      },
    ],
    graft: [
      2,
      ({ schema }) => schema?.name ?? schema?.items?.name,
      (slot) => {
        const example = pick(examples.get(`${slot.outer?.name}.${slot.key}`) ?? []);
        if (example) put(slot, structuredClone(example.value));
      },
    ],
    merge: [
      2,
      isStruct,
      (slot) => {
        const other = pick(everySlot.filter(({ schema, value }) => schema === slot.schema && isMap(value)));
        Object.assign(slot.value, structuredClone(other?.value));
      },
    ],
    scale: [
      2,
      ({ value }) => /^\d/.test(String(value)) && typeof value !== "object",
      (slot) => {
        const scaled = String(slot.value).replace(/\d+/, (digits) =>
          String(Math.trunc(Number(digits) * pick([-1, 0.01, 10, 1000]))),
        );
        put(slot, typeof slot.value === "number" ? Number(scaled) : scaled);
      },
    ],
    stray: [
      3,
      isText,
      (slot) => {
        const at = Math.floor(random() * (slot.value.length + 1));
        put(
          slot,
          slot.value.slice(0, at) +
            pick([...`_.,:;/@#%+~*'"\n\t –`, "--", "..", "x".repeat(50)]) +
            slot.value.slice(at),
        );
      },
    ],
    grow: [
      1,
      isList,
      ({ value }) => {
        for (let count = pick([3, 9, 40]); count > 0; count--)
          value.push(JSON.parse(JSON.stringify(value[0]).replace(/(?<="name":")|(?<=^")/, `n${count}`)));
      },
    ],
    retarget: [
      1,
      ({ path }) => path === ".spec",
      ({ holder }) => {
        if (holder.apiVersion === "apps/v1")
          holder.kind = pick(["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"]);
      },
    ],
    flatten: [
      1,
      ({ value }) => isMap(value) && Object.keys(value).length > 0,
      (slot) =>
        put(
          slot,
          pick([Object.values(slot.value)[0], Object.entries(slot.value).map(([key, value]) => ({ [key]: value }))]),
        ),
    ],
  };
  const urn = Object.entries(changes).flatMap(([name, [weight]]) =>
    !only || only.test(name) ? Array(weight).fill(name) : [],
  );
  // A large object has more ways to go wrong.
  const victims = objects.flatMap((object) => Array(Math.min(8, Math.ceil(slotsIn(object).length / 15))).fill(object));

  for (;;) {
    const original = pick(victims);
    const object = structuredClone(original);
    const steps = [];
    for (let count = random() < 0.15 ? 2 : 1; count > 0; count--) {
      const name = pick(urn);
      const [, applies, change] = changes[name];
      const slots = slotsIn(object);
      const slot = pick(slots.filter(applies));
      if (!slot) continue;
      change(slot, slots);
      steps.push(`${name} ${slot.path}`);
    }
    if (JSON.stringify(object) !== JSON.stringify(original)) yield { object, how: steps.join(", ") };
  }
}
