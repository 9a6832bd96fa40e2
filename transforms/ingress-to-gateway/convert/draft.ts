// What one Ingress becomes, before it is weighed against the Ingresses that get no routes.
import { answerTo, guardsWholeHost, isOff, PREFIX, plain } from "../annotations.ts";
import { otherController, unchosenClass } from "../nginx/class.ts";
import { annotationAt, type Ingress, isCanary, protectionsOf } from "../nginx/ingress.ts";
import { Reasons } from "../reasons.ts";
import type { Found, Run } from "../run.ts";
import { backendPolicies, backendRef } from "./backends.ts";
import { routesNamed } from "./existing.ts";
import { checkListeners } from "./listeners.ts";
import { sitesOf } from "./sites.ts";
import type { Data, Site, Work } from "./types.ts";

export interface Draft {
  readonly sites: readonly Site[];
  readonly policies: readonly Data[];
  readonly reasons: Reasons;
}

/** Keys of the controller's ConfigMap that guard every Ingress. */
const GLOBAL_GUARDS =
  /^(?:global-auth-url|(?:white|deny)list-source-range|block-(?:cidrs|user-agents|referers)|enable-modsecurity|limit-rate|(?:server|location)-snippet)$/;

export function draftOf(ingress: Ingress, run: Run): Draft {
  return run.once(draftOf, ingress, () => {
    const work = { ingress, run, reasons: new Reasons() };
    const { reasons } = work;
    checkWhole(work);
    if (isCanary(ingress)) {
      for (const { backend } of ingress.locations) if (backend && !ingress.unread) backendRef(work, backend);
    }
    if (reasons.stops.length > 0 || isCanary(ingress)) return { sites: [], policies: [], reasons };
    checkAnnotations(work);
    const sites = sitesOf(work);
    if (sites.length === 0 && reasons.stops.length === 0) {
      const message =
        "This Ingress has no paths, so there is no route to write. If it holds a certificate or settings for a host, move those to the Gateway.";
      reasons.stop("no-equivalent", ["spec"], message);
    }
    checkListeners(work, sites);
    return { sites, policies: sites.every(({ kind }) => kind === "TLSRoute") ? [] : backendPolicies(work), reasons };
  });
}

export function nameTaken(name: string): string {
  return `Its route would be named ${name}, and would replace another route of that name. Rename one of them.`;
}

export function protectionMessage(key: string): string {
  const answer = answerTo(key);
  return `No route is written, since it would lack the protection of ${key.replace(PREFIX, "")}. ${answer && plain(answer)}`;
}

/** What rules out routes whatever the paths are. */
function checkWhole({ ingress, run, reasons }: Work): void {
  const unfit = otherController(ingress, run) ?? unchosenClass(ingress, run);
  if (unfit) reasons.stop(unfit.check, unfit.at, unfit.message);
  if (unfit?.check === "other-controller") return;

  const protections = protectionsOf(ingress);
  // Of the annotations that share an answer, the table lists the main one first.
  for (const answer of new Set(protections.map(answerTo))) {
    const rank = (key: string) => answer?.names.split(" ").indexOf(key.replace(/.*\//, "")) ?? 0;
    const [key = ""] = protections.filter((each) => answerTo(each) === answer).sort((a, b) => rank(a) - rank(b));
    reasons.stop("protection", annotationAt(key), protectionMessage(key));
  }
  for (const [host, at] of protections.length > 0 ? [] : ingress.hosts) {
    for (const other of run.neighbours(ingress, host)) {
      const key = protectionsOf(other).find(guardsWholeHost)?.replace(PREFIX, "");
      if (!key) continue;
      const message = `No route is written, since ${key} on Ingress ${other.name} protects the whole host. Write the host's routes by hand, with that protection.`;
      reasons.stop("protection", at, message);
    }
  }
  const global = run.once(globalGuard, "", () => run.all("ConfigMap").flatMap(globalGuard));
  const guard = global.find(({ configMap }) => run.sees(ingress, configMap));
  if (guard) {
    const message = `No route is written, since ${guard.key} in the ConfigMap ${guard.configMap.name} protects every Ingress. Give the Gateway that protection, then leave the ConfigMap out of the run.`;
    reasons.stop("protection", ["kind"], message);
  }
  if (routesNamed(ingress.name, ingress, run).length > 0 && !isCanary(ingress)) {
    reasons.stop("no-equivalent", ["metadata", "name"], nameTaken(ingress.name));
  }
  if (ingress.unread || !ingress.name) {
    const message = ingress.unread
      ? "The routes depend on this value, which a template fills in. Run on the filled-in file, or write the routes by hand."
      : "The routes are named after the Ingress, which has no name. Give it one.";
    reasons.stop("unread", ingress.unread ?? ["metadata"], message);
  }
}

function globalGuard(configMap: Found): { configMap: Found; key: string }[] {
  const { resource, name, namespace = "" } = configMap;
  const label = resource.at("metadata", "labels", "app.kubernetes.io/name").text ?? "";
  if (!/ingress-nginx|nginx-ingress|nginx-configuration/.test(`${name} ${namespace} ${label}`)) return [];
  return resource
    .at("data")
    .entries()
    .filter(({ key, text = "" }) => GLOBAL_GUARDS.test(String(key)) && !/^(?:false|0|)$/.test(text))
    .map(({ key }) => ({ configMap, key: String(key) }));
}

function checkAnnotations({ ingress, reasons }: Work): void {
  const keys = [...ingress.annotations].filter(([key, value]) => !isOff(key, value)).map(([key]) => key);
  for (const answer of new Set(keys.map(answerTo))) {
    if (answer?.verdict !== "no equivalent") continue;
    const names = keys.filter((key) => answerTo(key) === answer).map((key) => key.replace(PREFIX, ""));
    reasons.differ(`The routes leave out ${names.join(", ")}. ${plain(answer)}`);
  }
  if (keys.some((key) => key.startsWith("external-dns."))) {
    reasons.notes.add("The annotations of external-dns are not copied. Add them to the routes when DNS is to move.");
  }
}
