import type { Transform } from "../src/plugin/index.ts";
import certManager from "./cert-manager/index.ts";
import emissary from "./emissary/index.ts";
import externalSecrets from "./external-secrets/index.ts";
import flux from "./flux/index.ts";
import gatewayApi from "./gateway-api/index.ts";
import ingressToGateway from "./ingress-to-gateway/index.ts";
import istio from "./istio/index.ts";
import karpenter from "./karpenter/index.ts";
import strimzi from "./strimzi/index.ts";
import traefik from "./traefik/index.ts";

/** Migrations for other projects' APIs. They follow the operator's release, so each is off until it is asked for. */
export const packs: readonly Transform[] = [
  certManager,
  emissary,
  externalSecrets,
  flux,
  gatewayApi,
  ingressToGateway,
  istio,
  karpenter,
  strimzi,
  traefik,
];
