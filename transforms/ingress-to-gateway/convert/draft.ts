// What one Ingress becomes, before it is weighed against the Ingresses that get no routes.
import { answerTo, isOff, plainAdvice, shortName } from "../annotations.ts";
import { otherController, unchosenClass } from "../nginx/class.ts";
import { controllerSettings } from "../nginx/controller.ts";
import { type Ingress, isCanary } from "../nginx/ingress.ts";
import { Reasons } from "../reasons.ts";
import type { Run } from "../run.ts";
import { backendPolicies, backendRef } from "./backends.ts";
import { routesNamed } from "./existing.ts";
import { checkListeners } from "./listeners.ts";
import { checkProtections } from "./protections.ts";
import { sitesOf } from "./sites.ts";
import type { Data, Site, Work } from "./types.ts";

export interface Draft {
  readonly sites: readonly Site[];
  readonly policies: readonly Data[];
  readonly reasons: Reasons;
}

/** The controller's settings that change the answers of every Ingress, unless they have these values. */
const CONTROLLER_DEFAULTS = new Map([
  ["ssl-redirect", "true"],
  ["force-ssl-redirect", "false"],
  ["http-redirect-code", "308"],
  ["add-headers", ""],
  ["proxy-set-headers", ""],
]);

export function draftOf(ingress: Ingress, run: Run): Draft {
  return run.once(draftOf, ingress, () => {
    const work = { ingress, run, reasons: new Reasons() };
    const { reasons } = work;
    checkWhole(work);
    if (isCanary(ingress)) {
      for (const { backend } of ingress.locations)
        if (backend && ingress.unread.length === 0) backendRef(work, backend);
    }
    if (reasons.stops.length > 0 || isCanary(ingress)) return { sites: [], policies: [], reasons };
    checkLeftOut(work);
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

/** What rules out routes whatever the paths are. */
function checkWhole(work: Work): void {
  const { ingress, run, reasons } = work;
  const unfit = otherController(ingress, run) ?? unchosenClass(ingress, run);
  if (unfit) reasons.stop(unfit.check, unfit.at, unfit.message);
  if (unfit?.check === "other-controller") return;

  checkProtections(work);
  if (routesNamed(ingress.name, ingress, run).length > 0 && !isCanary(ingress)) {
    reasons.stop("no-equivalent", ["metadata", "name"], nameTaken(ingress.name));
  }
  const [unread] = ingress.unread;
  if (unread || !ingress.name) {
    const message = unread
      ? "The routes depend on this value, which a template fills in. Run on the filled-in file, or write the routes by hand."
      : "The routes are named after the Ingress, which has no name. Give it one.";
    reasons.stop("unread", unread ?? ["metadata"], message);
  }
}

/** What the Ingress or its controller asks for, and the routes do not take along. */
function checkLeftOut({ ingress, run, reasons }: Work): void {
  if (ingress.variable) {
    reasons.differ(
      `The routes keep variables as they are written, as in ${ingress.variable}. Fill them in as you do for the Ingress, and check the result.`,
    );
  }
  for (const { key, value, source } of controllerSettings(ingress, run)) {
    if (value === (CONTROLLER_DEFAULTS.get(key) ?? value)) continue;
    reasons.differ(`The routes do not follow ${key} in ${source}. Check whether they should.`);
  }
  const keys = [...ingress.annotations].filter(([key, value]) => !isOff(key, value)).map(([key]) => key);
  for (const answer of new Set(keys.map(answerTo))) {
    if (answer?.verdict !== "no equivalent") continue;
    const names = keys.filter((key) => answerTo(key) === answer).map(shortName);
    reasons.differ(`The routes leave out ${names.join(", ")}. ${plainAdvice(answer)}`);
  }
  if (keys.some((key) => key.startsWith("external-dns."))) {
    reasons.notes.add("The annotations of external-dns are not copied. Add them to the routes when DNS is to move.");
  }
}
