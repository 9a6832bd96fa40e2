// The other objects of the run, as one Ingress sees them.

import type { Context, Resource } from "../../src/plugin/index.ts";
import { indexBy } from "./lists.ts";
import { DEFAULT_CLASS, otherController, shareController } from "./nginx/class.ts";
import { type Ingress, isCanary, isIngress, type Placed, placeOf, readIngress } from "./nginx/ingress.ts";
import { type Server, serverOf } from "./nginx/server.ts";
import { substituted } from "./variables.ts";

export const GROUP = "gateway.networking.k8s.io";
export const ROUTE_KINDS = ["HTTPRoute", "GRPCRoute", "TLSRoute"];
/** The other kinds that a run reads, each with the start of its apiVersion. */
const KINDS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(["Gateway", "GatewayClass", ...ROUTE_KINDS].map((kind) => [kind, GROUP])),
  Ingress: "",
  IngressClass: "networking",
  Service: "v1",
  ConfigMap: "v1",
  HelmRelease: "helm.",
  Kustomization: "kustomize.toolkit.fluxcd.io",
  Application: "argoproj.io",
};
export const GATHERED = Object.keys(KINDS);

export interface Found extends Placed {
  readonly resource: Resource;
}

const runs = new WeakMap<object, Run>();

export class Run {
  readonly everyIngress: readonly Ingress[];
  /** Those of ingress-nginx. */
  readonly ingresses: readonly Ingress[];
  readonly options: Context["options"];
  readonly fill: (text: string) => string;
  private readonly objects: Context["objects"];
  private readonly byHost: Map<string, Ingress[]>;
  /** For each namespace and name, the folders and files that hold a copy. */
  private readonly places = new Map<string, Set<string>>();
  private readonly byId: Map<string, Ingress>;
  private readonly known = new Map<unknown, Map<unknown, unknown>>();

  static of(context: Context): Run {
    const key = context.objects("Ingress");
    const known = runs.get(key);
    const run = known && JSON.stringify(known.options) === JSON.stringify(context.options) ? known : new Run(context);
    // Runs that have no Ingress to gather may share one empty list.
    if (key.length > 0) runs.set(key, run);
    return run;
  }

  private constructor(context: Context) {
    this.options = context.options;
    this.fill = (text) => substituted(text, context.variables);
    this.objects = (kind) => context.objects(kind);
    this.everyIngress = this.objects("Ingress")
      .filter(({ apiVersion = "", partial }) => !partial && isIngress(apiVersion, "Ingress"))
      .map((each) => readIngress(each, this.fill))
      // A chart's hosts are for whoever installs it to choose.
      .filter(
        ({ hosts, file }) => !(/\btemplates[/\\]/.test(file) && [...hosts.keys()].some((host) => host.includes("{{"))),
      );
    this.ingresses = this.everyIngress.filter((each) => !otherController(each, this));
    this.byHost = indexBy(this.ingresses, ({ hosts }) => hosts.keys());
    for (const [id, copies] of indexBy(this.ingresses, (each) => [identity(each)])) {
      if (copies.length > 1) this.places.set(id, new Set(copies.flatMap(placesOf)));
    }
    this.byId = new Map(this.ingresses.map((each) => [each.id, each]));
  }

  /** The Ingress as it is now, which earlier fixes may have changed. */
  read(resource: Resource): Ingress {
    const [now, gathered] = [readIngress(resource), this.byId.get(resource.id)];
    const spelt = (ingress: Ingress) =>
      JSON.stringify(ingress, (_, value) => (value instanceof Map ? [...value] : value));
    return gathered && spelt(gathered) === spelt(now) ? gathered : now;
  }

  /** Works something out once for each topic and key. */
  once<T>(topic: unknown, key: unknown, make: () => T): T {
    const results = this.known.get(topic) ?? new Map();
    this.known.set(topic, results);
    if (!results.has(key)) results.set(key, make());
    return results.get(key);
  }

  /** The other Ingresses that name a host. */
  neighbours(ingress: Ingress, host: string): Ingress[] {
    return this.once(ingress, `beside ${host}`, () =>
      (this.byHost.get(host) ?? []).filter((other) => this.isNeighbour(ingress, other)),
    );
  }

  isNeighbour(ingress: Ingress, other: Ingress): boolean {
    if (other.id === ingress.id || (other.name === ingress.name && other.namespace === ingress.namespace)) return false;
    return shareController(ingress, other) && this.sees(ingress, other) && this.sees(other, ingress);
  }

  server(ingress: Ingress, host: string): Server {
    return this.once(ingress, host, () => {
      const named = this.byHost.get(host) ?? [];
      const make = (members: readonly Ingress[]) =>
        serverOf(
          host,
          members.filter((each) => !isCanary(each)),
        );
      // Most hosts look the same from each of their Ingresses, of which there may be hundreds.
      const isUniform = this.once("uniform", host, () =>
        named.every((each) => each.className === named[0]?.className && !this.places.has(identity(each))),
      );
      if (isUniform && ingress.hosts.has(host) && this.byId.get(ingress.id) === ingress) {
        return this.once(serverOf, host, () => make(named));
      }
      const members = named.flatMap((each) => {
        if (each.id === ingress.id) return ingress.hosts.has(host) ? [ingress] : [];
        return this.isNeighbour(ingress, each) ? [each] : [];
      });
      return make(ingress.hosts.has(host) && !members.includes(ingress) ? [...members, ingress] : members);
    });
  }

  /**
   * A repository often holds one Ingress several times, once for each environment. Another object goes with the copies
   * that are nearest to it among the folders.
   */
  sees(ingress: Ingress, object: Placed): boolean {
    const places = this.once("places", ingress, () => this.places.get(identity(ingress)));
    // The deepest place that the object shares with any copy must be one of this copy's.
    const [own, theirs] = [placesOf(ingress), placesOf(object)];
    const depth = theirs.findLastIndex((place) => places?.has(place));
    return own[depth] === theirs[depth];
  }

  all(kind: string): readonly Found[] {
    return this.once("all", kind, () => {
      return this.objects(kind)
        .filter(({ apiVersion, partial }) => !partial && apiVersion?.startsWith(KINDS[kind] ?? ""))
        .map((resource) => ({ ...placeOf(resource, this.fill), resource }));
    });
  }

  /** The nearest objects of that name. One without a namespace may be applied to any. */
  find(kind: string, { name, namespace }: Omit<Placed, "file">, from: Ingress): Resource[] {
    const byName = this.once("names", kind, () => indexBy(this.all(kind), (each) => [each.name]));
    const named = byName.get(name) ?? [];
    const exact = named.filter((each) => each.namespace === namespace);
    const found = exact.length > 0 ? exact : named.filter((each) => !each.namespace || !namespace);
    const best = found.reduce((most, each) => Math.max(most, nearness(from, each)), 0);
    return found.filter((each) => nearness(from, each) === best).map(({ resource }) => resource);
  }

  /** The controller of an IngressClass in the run; with no name, of the default one. */
  controllerOf(className: string | undefined): string | undefined {
    const isDefault = ({ resource }: Found) =>
      resource.at("metadata", "annotations", "ingressclass.kubernetes.io/is-default-class").text === "true";
    const found = this.all("IngressClass").find((each) => (className ? each.name === className : isDefault(each)));
    return found?.resource.at("spec", "controller").string;
  }

  hosts(): Iterable<string> {
    return this.byHost.keys();
  }

  classes(): Set<string> {
    return this.once("classes", "", () => new Set(this.ingresses.map(({ className = DEFAULT_CLASS }) => className)));
  }
}

export function folderOf({ file }: Pick<Placed, "file">): string {
  return file.replace(/[^/\\]*$/, "");
}

function identity({ namespace = "", name }: Placed): string {
  return `${namespace}/${name}`;
}

/** How many leading parts two files' paths share. */
function nearness(one: Placed, other: Placed): number {
  const theirs = placesOf(other);
  return placesOf(one).findLastIndex((place, depth) => place === theirs[depth]) + 1;
}

const knownPlaces = new WeakMap<Placed, string[]>();

/** The folders that lead to an object's file, and then the file. */
function placesOf(object: Placed): string[] {
  const { file } = object;
  const places = knownPlaces.get(object) ?? [...file.matchAll(/[/\\]|$/g)].map(({ index }) => file.slice(0, index));
  knownPlaces.set(object, places);
  return places;
}
