// Finds the strictest Pod Security level that admits the pods that a PodSecurityPolicy admitted, after
// https://kubernetes.io/docs/reference/access-authn-authz/psp-to-pod-security-standards/
import type { Field, Resource } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import { isEmpty } from "./fields.ts";

const BASELINE_CAPABILITIES =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SET(FCAP|GID|PCAP|UID)|SYS_CHROOT)$/;
const RESTRICTED_VOLUMES = /^(configMap|csi|downwardAPI|emptyDir|ephemeral|persistentVolumeClaim|projected|secret)$/;

export function podSecurityRemedy(resource: Resource): string {
  const spec = resource.at("spec");
  const beyondBaseline = exceedsBaseline(resource);
  const beyondRestricted = exceedsRestricted(spec);
  const level = beyondBaseline.length > 0 ? "privileged" : beyondRestricted.length > 0 ? "baseline" : "restricted";
  const allowed = level === "privileged" ? beyondBaseline : beyondRestricted;
  const reason = allowed.length > 0 ? `it allows ${inWords(allowed)}` : "that also requires a seccomp profile";
  return `Delete the policy, and label the namespaces of its pods pod-security.kubernetes.io/enforce=${level} (${reason}).`;
}

function exceedsBaseline(resource: Resource): string[] {
  const spec = resource.at("spec");
  const profiles = ["seccomp.security.alpha", "apparmor.security.beta"].map(
    (prefix) => resource.at("metadata", "annotations", `${prefix}.kubernetes.io/allowedProfileNames`).text,
  );
  return found({
    "privileged containers": mayBeTrue(spec.at("privileged")),
    "host namespaces": ["hostNetwork", "hostPID", "hostIPC"].some((key) => mayBeTrue(spec.at(key))),
    "host ports": spec
      .at("hostPorts")
      .items()
      .some((range) => range.at("max").number !== 0),
    "hostPath volumes": texts(spec.at("volumes")).some((volume) => volume === "*" || volume === "hostPath"),
    "extra capabilities": capabilities(spec).some((capability) => !BASELINE_CAPABILITIES.test(capability)),
    "unsafe sysctls": !isEmpty(spec.at("allowedUnsafeSysctls")) && spec.at("allowedUnsafeSysctls").exists,
    "an unmasked /proc": texts(spec.at("allowedProcMountTypes")).includes("Unmasked"),
    "unconfined profiles": profiles.some((names) => /\*|unconfined/.test(names ?? "")),
  });
}

function exceedsRestricted(spec: Field): string[] {
  const user = spec.at("runAsUser");
  const ranges = user.at("ranges").items();
  const neverRoot =
    user.at("rule").string === "MustRunAsNonRoot" ||
    (ranges.length > 0 && ranges.every((range) => (range.at("min").number ?? 0) > 0));
  return found({
    "running as root": !neverRoot,
    "privilege escalation": spec.at("allowPrivilegeEscalation").boolean !== false,
    capabilities:
      !texts(spec.at("requiredDropCapabilities")).includes("ALL") ||
      capabilities(spec).some((name) => name !== "NET_BIND_SERVICE"),
    "more volume types": texts(spec.at("volumes")).some((volume) => !RESTRICTED_VOLUMES.test(volume)),
  });
}

function found(checks: Record<string, boolean>): string[] {
  return Object.keys(checks).filter((name) => checks[name]);
}

function mayBeTrue(field: Field): boolean {
  return field.exists && field.state !== "absent" && field.boolean !== false;
}

function capabilities(spec: Field): string[] {
  return [...texts(spec.at("allowedCapabilities")), ...texts(spec.at("defaultAddCapabilities"))];
}

function texts(list: Field): string[] {
  return list.items().map(({ text }) => text ?? "");
}
