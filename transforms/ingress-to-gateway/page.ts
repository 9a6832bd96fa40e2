import type { Check, Page } from "../../src/plugin/index.ts";
import { ANSWERS, type Verdict } from "./annotations.ts";

const NGINX = "https://kubernetes.github.io/ingress-nginx/user-guide";
const GATEWAY = "https://github.com/kubernetes-sigs/gateway-api/blob/v1.5.1/apis/v1";

function table(verdict: Verdict, heading: string): string {
  const answers = ANSWERS.filter((each) => each.verdict === verdict);
  const rows = answers.map(({ names, advice }) => `| \`${names.replaceAll(" ", "`, `")}\` | ${advice} |`);
  return [`| ${heading} | |`, "| --- | --- |", ...rows].join("\n");
}

export const page: Page = {
  get finds() {
    return `Ingresses of ingress-nginx, in any version, that have no routes yet. It runs only with \`--with ingress-to-gateway\`. The routes go in the same file, with the Ingress's comments, and use only the standard channel. CORS, TLSRoute and the extended redirect codes need Gateway API 1.5.

Without the option \`gateway\`, Ingresses that share a host, or a folder and a namespace, get one new Gateway, with a listener for each host. It goes beside the Ingress that has the certificate, and takes cert-manager's annotations. A Gateway in another namespace gets a ReferenceGrant for the certificates. In a Kustomize tree, each overlay that changes the Ingress gets a patch for its routes, or else the finding names the overlay. Variables of envsubst and Flux in hosts and names are kept as they are written.

Every annotation under \`nginx.ingress.kubernetes.io/\` has one of four answers. Of the 117 annotations in the list at the top of ingress-nginx 1.15's annotations page, 38 become standard fields, against 34 in ingress2gateway 1.1.0. That tool reads 47, of which 7 give only a warning and 6 need one vendor's extensions.

${table("translated", "Translated")}

${table("needless", "Needless")}

${table("no equivalent", "No standard equivalent: the fix is unsafe")}

${table("protection", "A protection: no route is written")}`;
  },
  why: "ingress-nginx was retired in March 2026, and gets no more security fixes. Give one run all the Ingresses of a cluster and their overlays, since those of one host affect each other. Keep each Ingress beside its routes, move DNS to the Gateway, and then run again with the option `ingress: replace`. An option goes under `transforms.ingress-to-gateway` in the config, or in a flag: `--option ingress-to-gateway.gateway=edge/public`.",
  unsafe: `- Routes that answer some request otherwise than ingress-nginx did. The finding says which.
- A redirect with 301 in place of ingress-nginx's 308. A Gateway that lacks 308 drops the rule, as Traefik 3.7.1 does, so 308 is kept only for a class of Envoy Gateway, Istio, NGINX Gateway Fabric, kgateway, agentgateway or Airlock. The class comes from the Gateway's file or the option \`class\`. For any other that has 308, set \`redirect-codes: extended\`.
- Removing the Ingress.

"Safe" covers what the Ingresses say. The controller's own settings do not follow: HSTS, the default certificate, the limits of 1 MB and 60 seconds, the \`X-Real-IP\` and \`X-Request-ID\` headers, cleaning a path before matching it, and dropping a final slash in a redirect to HTTPS or \`www\`.`,
};

export const checks: Readonly<Record<string, Check>> = {
  routes: {
    description: "An Ingress whose routes can be written, or that can go because it has them.",
    details:
      "The routes follow what ingress-nginx does, which is not always what the Ingress specification says. `ImplementationSpecific` means `Prefix`. A path that ends in a slash redirects the path without it. `use-regex` or `rewrite-target` on one Ingress makes every path of its host a regular expression that ignores case. A certificate for a host redirects all of its Ingresses to HTTPS. A canary shares every path of the main Service.",
    source: `${NGINX}/ingress-path-matching/`,
  },
  protection: {
    description: "An Ingress whose routes would be open to more clients than it is.",
    details:
      "No route is written, even with `--unsafe`. A protection counts under any annotation prefix; in an overlay, or a patch of Flux or Argo CD; and in the controller's ConfigMap, Service or HelmRelease. Only the files of the run are read, so give it all of these. A class that looks private counts too. Nor does an Ingress get routes that would take the requests of a protected one, such as `/` above a protected `/admin`. Write the protected route by hand, on the same Gateway and listeners, and the next run converts the rest.",
    source: `${NGINX}/nginx-configuration/annotations/`,
  },
  "no-equivalent": {
    description: "A path, rewrite, redirect or backend that no standard route can express.",
    source: `${GATEWAY}/httproute_types.go`,
  },
  "named-port": {
    description: "A backend port that has only a name, where no Service in the run gives its number.",
    source: `${GATEWAY}/object_reference_types.go`,
  },
  listener: {
    description:
      "A host for which the Gateway has no listener, a listener that would have no certificate, or an option that is not a valid name.",
    source: `${GATEWAY}/gateway_types.go`,
  },
  canary: {
    description: "A canary Ingress that cannot join the routes of its main Ingress.",
    source: `${NGINX}/nginx-configuration/annotations/#canary`,
  },
  "other-controller": {
    description: "An Ingress that another controller serves, whose behaviour this pack does not know.",
    source: "https://kubernetes.io/docs/concepts/services-networking/ingress/#ingress-class",
  },
  unread: {
    description:
      "An Ingress whose routes depend on a placeholder that they cannot keep, or on an object that is not in the run.",
    source: `${NGINX}/nginx-configuration/annotations/#custom-headers`,
  },
  "out-of-step": {
    description: "A path or canary that was added to an Ingress after its routes were written.",
    source: `${GATEWAY}/httproute_types.go`,
  },
  chart: {
    description: "A chart's Ingress template that has no HTTPRoute template beside it.",
    details:
      "The new template takes its hosts, paths and TLS from the Ingress's values, and renders nothing until `httpRoute.enabled` is set. `httpRoute.parentRefs` names the Gateways, `httpRoute.filters` goes on every rule, and `httpRoute.redirectCode` sets the status of the redirect to HTTPS. Annotations in the values are not translated: rendering fails on each one until you have replaced it and listed it in `httpRoute.replacedAnnotations`.",
    source: "https://helm.sh/docs/chart_best_practices/templates/",
  },
};
