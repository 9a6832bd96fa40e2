import { Operator } from "../../src/plugin/index.ts";
import { outline } from "./outline.ts";

export const CURRENT = "getambassador.io/v3alpha1";

// The specs of v1 are those of v2. Only Edge Stack had the betas.
export const OLD = new Set([
  "getambassador.io/v1",
  "getambassador.io/v1beta1",
  "getambassador.io/v1beta2",
  "getambassador.io/v2",
]);

export const KINDS = new Set(
  "AuthService ConsulResolver DevPortal Host KubernetesEndpointResolver KubernetesServiceResolver Listener LogService Mapping Module RateLimitService TCPMapping TLSContext TracingService".split(
    " ",
  ),
);

export const operator = new Operator({
  name: "Emissary",
  release: "4.1",
  reference: "https://github.com/emissary-ingress/emissary/tree/v4.1.0/pkg/api/getambassador.io/v3alpha1",
  outline,
});
