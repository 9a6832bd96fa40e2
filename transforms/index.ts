import type { Transform } from "../src/plugin/index.ts";
import deadImage from "./dead-image/index.ts";
import deprecatedField from "./deprecated-field/index.ts";
import env from "./env/index.ts";
import helm2 from "./helm-2/index.ts";
import invalidObject from "./invalid-object/index.ts";
import invalidValue from "./invalid-value/index.ts";
import kubeadm from "./kubeadm/index.ts";
import kustomization from "./kustomization/index.ts";
import missingGroup from "./missing-group/index.ts";
import podSecurity from "./pod-security/index.ts";
import removedApi from "./removed-api/index.ts";
import staleReference from "./stale-reference/index.ts";
import unknownField from "./unknown-field/index.ts";
import volumeSnapshot from "./volume-snapshot/index.ts";

export { variableUses } from "./env/uses.ts";

/** These run first, in this order. Packs and plugins follow them. */
export const migrations: readonly Transform[] = [
  env,
  missingGroup,
  podSecurity,
  removedApi,
  staleReference,
  deprecatedField,
  deadImage,
  helm2,
  kubeadm,
  volumeSnapshot,
];

/** These run last, so that they judge what the others wrote. */
export const checks: readonly Transform[] = [kustomization, unknownField, invalidValue, invalidObject];
