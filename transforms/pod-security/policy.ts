// Reads a PodSecurityPolicy, after https://kubernetes.io/docs/reference/access-authn-authz/psp-to-pod-security-standards/
import type { Field, Resource } from "../../src/plugin/index.ts";
import { BASELINE_CAPABILITIES, type LEVELS, RESTRICTED_VOLUMES } from "./pod-level.ts";

const PROFILES = ["seccomp.security.alpha.kubernetes.io", "apparmor.security.beta.kubernetes.io"];

/** The strictest level that admits the pods that the policy admitted. */
export function policyLevel(policy: Resource): (typeof LEVELS)[number] {
  const spec = policy.at("spec");
  const volumes = texts(spec.at("volumes"));
  const added = [...texts(spec.at("allowedCapabilities")), ...texts(spec.at("defaultAddCapabilities"))];
  const isPrivileged =
    ["privileged", "hostNetwork", "hostPID", "hostIPC"].some((key) => mayBeTrue(spec.at(key))) ||
    spec
      .at("hostPorts")
      .items()
      .some((range) => range.at("max").number !== 0) ||
    volumes.some((volume) => volume === "*" || volume === "hostPath") ||
    added.some((name) => !BASELINE_CAPABILITIES.test(name)) ||
    texts(spec.at("allowedUnsafeSysctls")).length > 0 ||
    texts(spec.at("allowedProcMountTypes")).includes("Unmasked") ||
    profiles(policy, "allowedProfileNames").some(({ text = "" }) => /\*|unconfined/.test(text));
  if (isPrivileged) return "privileged";

  const ranges = spec.at("runAsUser", "ranges").items();
  const isNeverRoot =
    spec.at("runAsUser", "rule").string === "MustRunAsNonRoot" ||
    (ranges.length > 0 && ranges.every((range) => (range.at("min").number ?? 0) > 0));
  const isRestricted =
    isNeverRoot &&
    spec.at("allowPrivilegeEscalation").boolean === false &&
    texts(spec.at("requiredDropCapabilities")).includes("ALL") &&
    added.every((name) => name === "NET_BIND_SERVICE") &&
    volumes.every((volume) => RESTRICTED_VOLUMES.test(volume));
  return isRestricted ? "restricted" : "baseline";
}

/** The settings that the policy wrote into pods that lacked them. Pod Security Admission writes none. */
export function policyDefaults(policy: Resource): string[] {
  const spec = policy.at("spec");
  const rules = ["runAsUser", "runAsGroup", "fsGroup", "supplementalGroups", "seLinux"];
  const others = {
    capabilities: ["defaultAddCapabilities", "requiredDropCapabilities"].some((key) => texts(spec.at(key)).length > 0),
    allowPrivilegeEscalation:
      spec.at("defaultAllowPrivilegeEscalation").exists || spec.at("allowPrivilegeEscalation").boolean === false,
    readOnlyRootFilesystem: mayBeTrue(spec.at("readOnlyRootFilesystem")),
    runtimeClassName: spec.at("runtimeClass", "defaultRuntimeClassName").exists,
    "a seccomp or AppArmor profile": profiles(policy, "defaultProfileName").some(({ exists }) => exists),
  };
  return [
    ...rules.filter((key) => spec.at(key, "rule").string?.startsWith("MustRunAs")),
    ...Object.entries(others).flatMap(([name, isSet]) => (isSet ? name : [])),
  ];
}

function profiles(policy: Resource, key: string): Field[] {
  return PROFILES.map((prefix) => policy.at("metadata", "annotations", `${prefix}/${key}`));
}

function mayBeTrue(field: Field): boolean {
  return field.exists && field.state !== "absent" && field.boolean !== false;
}

function texts(list: Field): string[] {
  return list.items().map(({ text }) => text ?? "");
}
