// The other objects of the run, as one Ingress sees them.

import type { Context, Resource } from "../../src/plugin/index.ts";
import { indexBy } from "../shared/lists.ts";
import { DEFAULT_CLASS, otherController, shareController } from "./nginx/class.ts";
import { type Ingress, isCanary, isIngress, type Named, type Placed, placeOf, readIngress } from "./nginx/ingress.ts";
import { type Server, serverOf } from "./nginx/server.ts";
import { byCopy, byNearness, meetingPlace, placesOf } from "./places.ts";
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
  /** For each namespace and name that several Ingresses have, the folders and files that hold a copy. */
  private readonly copies = new Map<string, Set<string>>();
  /** Where each id stands in `ingresses`. */
  private readonly positions: Map<string, number>;
  /** The ids of those that the user keeps from getting routes. */
  readonly leftAlone: ReadonlySet<string>;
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
    const leftAlone = this.objects("Ingress").filter((each) => context.isLeftAlone(each.at("kind"), "routes"));
    this.leftAlone = new Set(leftAlone.map(({ id }) => id));
    this.byHost = indexBy(this.ingresses, ({ hosts }) => hosts.keys());
    for (const [id, copies] of indexBy(this.ingresses, (each) => [identity(each)])) {
      if (copies.length > 1) this.copies.set(id, new Set(copies.flatMap(placesOf)));
    }
    this.positions = new Map(this.ingresses.map(({ id }, position) => [id, position]));
  }

  /** The Ingress as it is now, which earlier fixes may have changed. */
  read(resource: Resource): Ingress {
    const [now, gathered] = [readIngress(resource), this.ingresses[this.positionOf(resource)]];
    const spelt = (ingress: Ingress) =>
      JSON.stringify(ingress, (_, value) => (value instanceof Map ? [...value] : value));
    return gathered && spelt(gathered) === spelt(now) ? gathered : now;
  }

  /** An Ingress that the run did not gather comes last. */
  private positionOf({ id }: { readonly id: string }): number {
    return this.positions.get(id) ?? this.ingresses.length;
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
    return this.once(ingress, `beside ${host}`, () => this.neighboursAmong(ingress, this.byHost.get(host)));
  }

  /** `all` is indexed on its first use, so pass the same list each time. */
  neighboursAmong(ingress: Ingress, all: readonly Ingress[] | undefined): Ingress[] {
    if (!all) return [];
    const own = identity(ingress);
    const others = this.once(all, own, () => all.filter((each) => identity(each) !== own));
    return this.seenBy(ingress, others).filter((other) => this.isNeighbour(ingress, other));
  }

  /** Whether the two are different Ingresses that one controller may serve together. */
  isNeighbour(ingress: Ingress, other: Ingress): boolean {
    if (other.id === ingress.id || identity(other) === identity(ingress)) return false;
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
        named.every((each) => each.className === named[0]?.className && !this.copies.has(identity(each))),
      );
      if (isUniform && ingress.hosts.has(host) && this.ingresses[this.positionOf(ingress)] === ingress) {
        return this.once(serverOf, host, () => make(named));
      }
      const members = [...this.neighbours(ingress, host), ...(ingress.hosts.has(host) ? [ingress] : [])];
      return make(members.sort((one, other) => this.positionOf(one) - this.positionOf(other)));
    });
  }

  /** False if the object goes with another copy of the Ingress. */
  private sees(ingress: Ingress, object: Placed): boolean {
    const copies = this.copies.get(identity(ingress));
    return !copies || placesOf(ingress).includes(meetingPlace(object, copies));
  }

  /** Leaves out the objects that go with another copy of the Ingress. Here too, pass the same list each time. */
  seenBy<T extends Placed>(ingress: Ingress, objects: readonly T[] | undefined): readonly T[] {
    const copies = this.copies.get(identity(ingress));
    if (!copies || !objects) return objects ?? [];
    return this.once(objects, copies, () => byCopy(objects, copies))(ingress);
  }

  all(kind: string): readonly Found[] {
    return this.once("all", kind, () => {
      return this.objects(kind)
        .filter(({ apiVersion, partial }) => !partial && apiVersion?.startsWith(KINDS[kind] ?? ""))
        .map((resource) => ({ ...placeOf(resource, this.fill), resource }));
    });
  }

  named(kind: string, name: string): readonly Found[] | undefined {
    return this.once("names", kind, () => indexBy(this.all(kind), (each) => [each.name])).get(name);
  }

  /** The nearest objects of that name. One without a namespace may be applied to any. */
  find(kind: string, { name, namespace }: Named, from: Ingress): Resource[] {
    const named = this.named(kind, name);
    if (!named) return [];
    const nearest = this.once(named, namespace, () => {
      const exact = named.filter((each) => each.namespace === namespace);
      return byNearness(exact.length > 0 ? exact : named.filter((each) => !each.namespace || !namespace));
    });
    return nearest(from).map(({ resource }) => resource);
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

/** Ingresses with the same identity are copies of each other. */
function identity({ namespace = "", name }: Placed): string {
  return `${namespace}/${name}`;
}
