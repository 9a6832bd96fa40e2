// What the run's files say about each installation of Ambassador. They are told apart by `ambassador_id`.
import type { Context, Field, Resource, Severity, Value } from "../../src/plugin/index.ts";
import { indexBy } from "../shared/lists.ts";
import { annotatedDocuments } from "./annotation.ts";
import { CURRENT, OLD } from "./operator.ts";
import { contextsOfModule } from "./tls-module.ts";

const OWN_KINDS = ["Module", "TLSContext", "Host", "Listener", "Mapping"];
export const GATHERED = [...OWN_KINDS, "Service", "Ingress"];

/** An object of Ambassador's, or a document in an annotation. */
export interface Entry {
  /** The object itself, or the one with the annotation. */
  readonly owner: Resource;
  readonly kind: string;
  readonly name: Value;
  readonly namespace: Value | undefined;
  readonly spec: Field;
  /** It was certainly written for Ambassador 1. Others may have been too, and then moved by an earlier run. */
  readonly isOld: boolean;
}

/** A TLSContext that terminates TLS, or the part of a Module that stood for one. */
export interface Termination {
  readonly entry: Entry;
  readonly name: Value;
  readonly hosts: readonly Value[];
  readonly secret: Value | undefined;
  readonly redirectFrom: Value | undefined;
}

export interface Installation {
  readonly id: string;
  readonly entries: readonly Entry[];
  /** Those named `ambassador`. A repository with several clusters has one for each. */
  readonly modules: readonly Entry[];
  readonly hosts: readonly Entry[];
  readonly listeners: readonly Entry[];
  readonly terminations: readonly Termination[];
}

const cache = new WeakMap<readonly Resource[], Installation[]>();

export function installations(context: Context): readonly Installation[] {
  // Any list of gathered objects stands for the run.
  const run = context.objects("Module");
  const found = cache.get(run) ?? findInstallations(context);
  cache.set(run, found);
  return found;
}

function findInstallations(context: Context): Installation[] {
  const all = GATHERED.flatMap((kind) => context.objects(kind).flatMap((owner) => entriesOf(owner, context)));
  const byId = indexBy(all, ({ spec }) => idsOf(spec));
  // Two placeholders that are written differently may give the same id.
  const shared = [...byId.values()]
    .flat()
    .filter(({ kind, spec }) => (kind === "Listener" || kind === "Host") && hasHiddenId(spec));
  return [...byId].map(([id, own]) => {
    const entries = own.some(({ spec }) => hasHiddenId(spec)) ? [...own, ...shared] : own;
    return installationOf(id, [...new Set(entries)]);
  });
}

export function idsOf(spec: Field): string[] {
  const id = spec.at("ambassador_id").exists ? spec.at("ambassador_id") : spec.at("ambassadorId");
  const ids = [id.value ?? []].flat();
  return ids.length > 0 ? ids.filter((each) => typeof each !== "object").map(String) : ["default"];
}

function hasHiddenId(spec: Field): boolean {
  const id = spec.at("ambassador_id");
  return id.opaque || id.fragments().length > 0 || id.items().some((each) => each.opaque);
}

function entriesOf(owner: Resource, context: Context): Entry[] {
  const { apiVersion = "", kind = "" } = owner;
  if (owner.partial) return [];
  const metadata = owner.at("metadata");
  const namespace = metadata.at("namespace").value;
  if (OWN_KINDS.includes(kind)) {
    const entry = {
      owner,
      kind,
      name: metadata.at("name").value ?? "",
      namespace,
      spec: owner.at("spec"),
      // TLS settings in a Module are Ambassador 1's at any version.
      isOld:
        OLD.has(apiVersion) ||
        (kind === "Module" && contextsOfModule(owner.name ?? "", owner.at("spec"))?.length !== 0),
    };
    return OLD.has(apiVersion) || apiVersion === CURRENT ? [entry] : [];
  }
  return (annotatedDocuments(owner, context) ?? []).map((spec) => ({
    owner,
    kind: spec.at("kind").string ?? "",
    name: spec.at("name").value ?? "",
    namespace: spec.at("namespace").value ?? namespace,
    spec,
    isOld: spec.at("apiVersion").string !== CURRENT,
  }));
}

function installationOf(id: string, entries: Entry[]): Installation {
  const ofKind = (kind: string) => entries.filter((entry) => entry.kind === kind);
  const terminations = entries.flatMap(terminationsOf);
  const modules = ofKind("Module").filter(({ name }) => name === "ambassador");
  return { id, entries, modules, hosts: ofKind("Host"), listeners: ofKind("Listener"), terminations };
}

function terminationsOf(entry: Entry): Termination[] {
  const contexts =
    entry.kind === "TLSContext"
      ? [{ name: entry.name, spec: (entry.spec.value ?? {}) as Record<string, Value> }]
      : entry.kind === "Module"
        ? (contextsOfModule(entry.name, entry.spec) ?? [])
        : [];
  return contexts.flatMap(({ name, spec }) =>
    Array.isArray(spec.hosts) && spec.hosts.length > 0
      ? { entry, name, hosts: spec.hosts, secret: spec.secret, redirectFrom: spec.redirect_cleartext_from }
      : [],
  );
}

/** What a current object lacks is often in another repository, so its finding is only a note. */
export function severityOf({ isOld }: Entry): Severity {
  return isOld ? "warning" : "note";
}

/** An object for the installation `id`, in the namespace of the entry that calls for it. */
export function newObject(
  kind: string,
  name: Value,
  { namespace }: Entry,
  id: string,
  spec: Record<string, Value>,
): Value {
  const metadata = { name, ...(namespace && { namespace }) };
  return { apiVersion: CURRENT, kind, metadata, spec: { ...(id !== "default" && { ambassador_id: [id] }), ...spec } };
}
