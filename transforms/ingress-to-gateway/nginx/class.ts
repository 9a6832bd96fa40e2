// Whether an Ingress is ingress-nginx's, and whether it may join the Gateway.
import type { Path } from "../../../src/plugin/index.ts";
import { PREFIX } from "../annotations.ts";
import type { Stop } from "../reasons.ts";
import type { Run } from "../run.ts";
import { hasVariable } from "../variables.ts";
import { annotationAt, type Ingress } from "./ingress.ts";

const CONTROLLER = "k8s.io/ingress-nginx";
/** F5's controller often has the class `nginx` too. */
const OTHER_NGINX = /^(?:[\w.]+\.)?nginx\.(?:org|com)\//;
const OTHER_CONTROLLERS =
  /^(?!nginx\.ingress\.)[\w.-]+\.ingress\.kubernetes\.io\/|^kubernetes\.io\/ingress\.(?!class)|^[\w.-]*(?:traefik|haproxy|konghq|contour|gke\.io|gcp|citrix|f5\.com|pomerium|cilium|zalando|bluemix|apisix|openshift|tailscale)[\w.-]*\//;

export const DEFAULT_CLASS = "nginx";

export const PRIVATE = /internal|private|intranet|vpn|\b(?:int|lan)\b/;

export function looksPrivate(name = ""): boolean {
  return PRIVATE.test(name);
}

/** An Ingress without a class, or whose class is a variable, may be served by any. */
export function shareController(one: Ingress, other: Ingress): boolean {
  const isOpen = ({ className }: Ingress) => !className || hasVariable(className);
  return one.className === other.className || isOpen(one) || isOpen(other);
}

/** Undefined for an Ingress of ingress-nginx. */
export function otherController(ingress: Ingress, run: Run): Stop | undefined {
  const { className, annotations } = ingress;
  const stop = (at: Path, cause: string, remedy = "Write its routes by hand"): Stop => ({
    check: "other-controller",
    at,
    message: `${cause}, so no route is written. ${remedy}.`,
  });
  const keys = [...annotations.keys()];
  const foreign = keys.find((key) => OTHER_NGINX.test(key) || (!className && OTHER_CONTROLLERS.test(key)));
  if (foreign) return stop(annotationAt(foreign), `${foreign} is for another controller than ingress-nginx`);
  if (className !== undefined && className === run.options["ingress-class"]) return undefined;

  const declared = run.controllerOf(className);
  if (declared !== undefined) {
    if (declared.startsWith(CONTROLLER)) return undefined;
    return stop(classAt(ingress), `Its class is served by ${declared} and not by ingress-nginx`);
  }
  if (!className || className.includes("nginx")) return undefined;
  if (keys.some((key) => key.startsWith(PREFIX)) && !keys.some((key) => OTHER_CONTROLLERS.test(key))) return undefined;
  const remedy = "If ingress-nginx serves it, name it in the option ingress-class";
  return stop(classAt(ingress), `The class ${className} does not look like one of ingress-nginx`, remedy);
}

/** Classes keep private and public traffic apart, and a Gateway that was not chosen for the class would undo that. */
export function unchosenClass(ingress: Ingress, run: Run): Stop | undefined {
  const { className = DEFAULT_CLASS } = ingress;
  if (run.options["ingress-class"] || className === DEFAULT_CLASS) return undefined;
  if (!looksPrivate(className) && !(run.options.gateway && run.classes().size > 1)) return undefined;
  const message = `The class ${className} may be reachable by fewer clients than the Gateway, so no route is written. Convert it in a run of its own, with the option ingress-class=${className} and a Gateway for it.`;
  return { check: "protection", at: classAt(ingress), message };
}

function classAt({ annotations }: Ingress): Path {
  const key = "kubernetes.io/ingress.class";
  return annotations.has(key) ? annotationAt(key) : ["spec", "ingressClassName"];
}
