// Turns the conversion of one Ingress into findings and fixes.
import type { Context, Resource, Warning } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import { shortName } from "./annotations.ts";
import { pairsOf } from "./convert/canary.ts";
import { draftOf } from "./convert/draft.ts";
import { isConverted, unroutedPaths } from "./convert/existing.ts";
import { hasIssuer } from "./convert/gateways.ts";
import { convert } from "./convert/index.ts";
import type { NewObject } from "./convert/types.ts";
import { DEFAULT_CLASS } from "./nginx/class.ts";
import { annotationAt, type Ingress, isCanary, protectionsOf } from "./nginx/ingress.ts";
import type { Stop } from "./reasons.ts";
import { Run } from "./run.ts";

const RETIRED = "ingress-nginx was retired in March 2026.";
const CONTROLLER_SETTINGS =
  "Routes do not carry what ingress-nginx did for every Ingress: HSTS, a default certificate, limits on body size and time, and dropping a final slash in a redirect to HTTPS.";
const NEWER_CODES =
  "A redirect keeps the status that ingress-nginx gave, such as 308, which needs Gateway API 1.5. For an older Gateway, set the option redirect-codes=core.";
const RENEWAL =
  "cert-manager deletes the Certificate with the Ingress. Check that the Gateway's annotations, or a Certificate of your own, renew it.";
const REMOVAL =
  "Requests fail until DNS points at the Gateway. Applying the files does not delete the Ingress from a cluster.";

export function reportIngress(resource: Resource, context: Context): void {
  const run = Run.of(context);
  const ingress = run.read(resource);
  const chosen = context.options["ingress-class"];
  if (chosen && chosen !== (ingress.className ?? DEFAULT_CLASS)) return;
  if (isCanary(ingress)) reportCanary(resource, context, ingress, run);
  else if (isConverted(ingress, run)) reportConverted(resource, context, ingress, run);
  else reportRoutes(resource, context, ingress, run);
}

function reportRoutes(resource: Resource, context: Context, ingress: Ingress, run: Run): void {
  const { objects, reasons } = convert(ingress, run);
  if (reportStops(resource, context, reasons.stops)) return;
  if (context.syntax === "terraform") {
    const message = `${RETIRED} A Terraform resource holds one object, so no route is added here. Convert a copy of this Ingress in a YAML file, and give each new object a resource.`;
    context.report(resource.at("kind"), message, { check: "routes" });
    return;
  }
  const replaces = context.options.ingress === "replace";
  const edits = objects.map(({ value, comments }) =>
    resource.addObject(value, {
      comments: comments.map(({ from, ...rest }) => (from ? { ...rest, from: resource.at(...from) } : rest)),
    }),
  );
  const field = resource.at("kind");
  const warnings: Warning[] = [{ field, message: CONTROLLER_SETTINGS, severity: "note", once: true }];
  if (!context.options.class && objects.some(({ value }) => value.kind === "Gateway")) {
    const message =
      "The new Gateway has the Ingress's class as its gatewayClassName. If your cluster's GatewayClass has another name, give that in the option class.";
    warnings.push({ field, message, once: true });
  }
  if (objects.some(({ value }) => /"statusCode":30[378]/.test(JSON.stringify(value)))) {
    warnings.push({ field, message: NEWER_CODES, severity: "note", once: true });
  }
  const isSafe = !replaces && reasons.differences.size === 0;
  context.report(
    field,
    `${RETIRED} ${replaces ? `Replace this Ingress with ${listOf(objects)}` : `Add ${listOf(objects)} beside this Ingress`}.`,
    {
      check: "routes",
      notes: [...reasons.differences, ...(replaces ? [REMOVAL] : []), ...reasons.notes],
      warnings,
      [isSafe ? "safe" : "unsafe"]: replaces ? [...edits, resource.removeObject()] : edits,
    },
  );
}

function reportConverted(resource: Resource, context: Context, ingress: Ingress, run: Run): void {
  const missing = unroutedPaths(ingress, run);
  for (const { at = [], host, path } of missing) {
    const message = `This Ingress has routes, but none sends ${host}${path} to the same Service. Add that rule, or delete the routes and run again.`;
    context.report(resource.at(...at), message, { check: "out-of-step" });
  }
  const replaces = context.options.ingress === "replace";
  const [protection] = protectionsOf(ingress);
  if (protection) {
    // It may have been added after the routes were written, and a Gateway's policies cannot be judged here.
    const remedy = replaces
      ? "Once they have the same protection, remove it yourself"
      : "Check that they have the same protection";
    const message = `This Ingress has routes, and ${shortName(protection)} does not apply to them. ${remedy}.`;
    const severity = replaces ? "warning" : "note";
    context.report(resource.at(...annotationAt(protection)), message, { check: "protection", at: "key", severity });
  } else if (replaces && missing.length === 0) {
    reportRemoval(resource, context, hasIssuer(ingress) ? [RENEWAL] : []);
  }
}

function reportCanary(resource: Resource, context: Context, canary: Ingress, run: Run): void {
  if (reportStops(resource, context, draftOf(canary, run).reasons.stops)) return;
  const pairs = pairsOf(canary, run);
  const report = (message: string, check = "canary") =>
    context.report(resource.at(...annotationAt("canary")), message, { check, at: "key" });
  const alone = canary.locations.find((location) => !pairs.some(({ alternative }) => alternative === location));
  const mains = [...new Set(pairs.map(({ main }) => main))];
  const stranger = mains.find(({ namespace }) => namespace !== canary.namespace);
  const stopped = mains.find((main) => !isConverted(main, run) && convert(main, run).objects.length === 0);
  const isWithheld = (main: Ingress) => run.leftAlone.has(main.id) && !isConverted(main, run);
  const converted = pairs.filter(({ main }) => isConverted(main, run));
  const unrouted = unroutedPaths(
    canary,
    run,
    converted.map(({ alternative }) => alternative),
  );
  if (alone || pairs.length === 0) {
    const path = alone ? alone.host + alone.path : "its default backend";
    report(
      `A canary takes a share of another Ingress's requests, and none among the files has ${path}. Add that Ingress's file to the run.`,
    );
  } else if (stranger) {
    report(
      `This canary is not in the namespace of Ingress ${stranger.name}. Add its Service to that route by hand, with a ReferenceGrant.`,
    );
  } else if (stopped) {
    report(
      `This canary belongs in the routes of Ingress ${stopped.name}, which gets none. Deal with that Ingress's finding first.`,
    );
  } else if (unrouted.length > 0) {
    report(
      "The routes of the main Ingress lack this canary's Service. Add it to their backendRefs, or delete them and run again.",
      "out-of-step",
    );
  } else if (context.options.ingress === "replace" && !mains.some(isWithheld)) {
    reportRemoval(resource, context, []);
  }
}

function reportRemoval(resource: Resource, context: Context, notes: readonly string[]): void {
  context.report(resource.at("kind"), `${RETIRED} Remove this Ingress, since routes serve its paths.`, {
    check: "routes",
    notes: [REMOVAL, ...notes],
    unsafe: [resource.removeObject()],
  });
}

function reportStops(resource: Resource, context: Context, stops: readonly Stop[]): boolean {
  for (const { check, at, message } of stops) {
    context.report(resource.at(...at), message, { check, at: at[1] === "annotations" ? "key" : undefined });
  }
  return stops.length > 0;
}

/** "2 HTTPRoutes and a Gateway". */
function listOf(objects: readonly NewObject[]): string {
  const kinds = objects.map(({ value }) => String(value.kind));
  const parts = [...new Set(kinds)].map((kind) => {
    const count = kinds.filter((each) => each === kind).length;
    return count > 1 ? `${count} ${kind.replace(/y$/, "ie")}s` : `${kind === "HTTPRoute" ? "an" : "a"} ${kind}`;
  });
  return inWords(parts);
}
