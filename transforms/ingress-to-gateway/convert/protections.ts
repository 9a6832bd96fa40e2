// Everything that can guard an Ingress's requests. Any of it rules out routes.

import { indexBy } from "../../shared/lists.ts";
import { answerTo, guardsWholeHost, looksLikeGuard, plainAdvice, shortName } from "../annotations.ts";
import { otherController } from "../nginx/class.ts";
import { controllerSettings } from "../nginx/controller.ts";
import { annotationAt, type Ingress, protectionsOf } from "../nginx/ingress.ts";
import type { Run } from "../run.ts";
import { mayBeEqual } from "../variables.ts";
import type { Work } from "./types.ts";

/** The controller's settings that guard every Ingress. */
const GLOBAL_GUARD =
  /^(?:global-auth-url|(?:white|allow|deny)list-source-range|block-(?:cidrs|user-agents|referers)|enable-modsecurity|limit-rate|(?:http|server|location)-snippet|loadBalancerSourceRanges)$/;

/** Where Flux and Argo CD keep what they change in the files that they apply. */
const DEPLOYER_PATCHES = {
  Kustomization: ["patches", "patchesStrategicMerge", "patchesJson6902", "commonMetadata"],
  Application: ["source.kustomize.patches", "source.kustomize.commonAnnotations"],
};

export function protectionMessage(key: string): string {
  const answer = answerTo(key);
  return `No route is written, since it would lack the protection of ${shortName(key)}. ${answer && plainAdvice(answer)}`;
}

export function checkProtections(work: Work): void {
  const { ingress, run, reasons } = work;
  const own = protectionsOf(ingress);
  // Of the annotations that share an answer, the table lists the main one first.
  for (const answer of new Set(own.map(answerTo))) {
    const rank = (key: string) => answer?.names.split(" ").indexOf(key.replace(/.*\//, "")) ?? 0;
    const [key = ""] = own.filter((each) => answerTo(each) === answer).sort((a, b) => rank(a) - rank(b));
    reasons.stop("protection", annotationAt(key), protectionMessage(key));
  }
  if (own.length === 0) checkHosts(work);

  const patch = deployerPatch(ingress, run);
  if (patch) {
    const message = `No route is written, since ${patch.source} may add ${shortName(patch.key)} to this Ingress. Write the route by hand, with that protection.`;
    reasons.stop("protection", ["kind"], message);
  }
  const global = controllerSettings(ingress, run).find(
    ({ key, value }) => GLOBAL_GUARD.test(key) && !/^(?:false|0|0\.0\.0\.0\/0|)$/.test(value),
  );
  if (global) {
    const message = `No route is written, since ${global.key} in ${global.source} protects every Ingress. Give the Gateway that protection, then leave that file out of the run.`;
    reasons.stop("protection", ["kind"], message);
  }
}

/** How an Ingress guards its paths, as the end of a sentence about it. Undefined if it does not. */
export function guardOf(ingress: Ingress, run: Run): string | undefined {
  return run.once(guardOf, ingress, () => {
    const foreign = otherController(ingress, run) && [...ingress.annotations.keys()].find(looksLikeGuard);
    const key = protectionsOf(ingress)[0] ?? foreign ?? deployerPatch(ingress, run)?.key;
    if (key) return `protects with ${shortName(key)}`;
    const mayHide = ingress.unread.some(([, part]) => part === "annotations");
    return mayHide ? "may protect with an annotation that a template fills in" : undefined;
  });
}

function checkHosts({ ingress, run, reasons }: Work): void {
  const keyOf = (other: Ingress) => protectionsOf(other).find(guardsWholeHost) ?? "";
  const byHost = run.once(checkHosts, "", () => indexBy(run.ingresses.filter(keyOf), ({ hosts }) => hosts.keys()));
  for (const [host, at] of ingress.hosts) {
    const [other] = [...byHost].flatMap(([theirs, all]) =>
      mayBeEqual(host, theirs) ? run.neighboursAmong(ingress, all) : [],
    );
    if (!other) continue;
    const message = `No route is written, since ${shortName(keyOf(other))} on Ingress ${other.name} protects the whole host. Write the host's routes by hand, with that protection.`;
    reasons.stop("protection", at, message);
  }
}

/** Which folders a deployer builds from is not known here, so only the name in a patch narrows it down. */
function deployerPatch({ name }: Ingress, run: Run): { key: string; source: string } | undefined {
  const patches = run.once(deployerPatch, "", () =>
    Object.entries(DEPLOYER_PATCHES).flatMap(([kind, paths]) =>
      run.all(kind).flatMap((deployer) =>
        paths
          .map((path) => deployer.resource.at("spec", ...path.split(".")))
          .flatMap((field) => (field.isMap ? [field] : field.items()))
          .flatMap((patch) => {
            const text = JSON.stringify(patch.value ?? "").replaceAll("~1", "/");
            const keys = text.match(/(?:nginx\.)?ingress\.kubernetes\.io\/[\w-]+/g) ?? [];
            const key = keys.find((each) => answerTo(each)?.verdict === "protection");
            // A target's name may be a pattern, which is taken to match.
            const target = patch.at("target", "name").text?.match(/^[a-z\d-]+$/)?.[0];
            return key ? [{ key, target, source: `the ${kind} ${deployer.name}` }] : [];
          }),
      ),
    ),
  );
  // A target may have the prefix or suffix that Kustomize gives the name.
  return patches.find(({ target }) => !target || target.includes(name));
}
