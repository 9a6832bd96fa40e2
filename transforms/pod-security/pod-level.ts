// The strictest level of https://kubernetes.io/docs/concepts/security/pod-security-standards/ that admits a pod.
import type { Cluster, Field, Path } from "../../src/plugin/index.ts";

/** Strictest first. */
export const LEVELS = ["restricted", "baseline", "privileged"] as const;

export interface Verdict {
  /** Undefined when a template decides whether the pod meets `baseline`. */
  readonly level: (typeof LEVELS)[number] | undefined;
  /** What keeps it from the next stricter level, such as "uses a hostPath volume". */
  readonly reason?: string;
}

export const BASELINE_CAPABILITIES =
  /^(?:AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SET(?:FCAP|GID|PCAP|UID)|SYS_CHROOT)$/;
export const RESTRICTED_VOLUMES =
  /^(?:configMap|csi|downwardAPI|emptyDir|ephemeral|image|persistentVolumeClaim|projected|secret)$/;
const CONFINED = /^(?:RuntimeDefault|Localhost)$/;

/** Each with the release from which it is allowed. */
const SYSCTLS = [
  ["1.0", /^kernel\.shm_rmid_forced$/],
  ["1.0", /^net\.ipv4\.(?:ip_local_port_range|tcp_syncookies|ping_group_range|ip_unprivileged_port_start)$/],
  ["1.27", /^net\.ipv4\.ip_local_reserved_ports$/],
  ["1.29", /^net\.ipv4\.tcp_(?:keepalive_(?:time|intvl|probes)|fin_timeout)$/],
  ["1.32", /^net\.ipv4\.tcp_[rw]mem$/],
  ["1.37", /^net\.ipv4\.tcp_(?:slow_start_after_idle|notsent_lowat)$/],
] as const;

const PROBES_AND_HOOKS = [
  ["livenessProbe"],
  ["readinessProbe"],
  ["startupProbe"],
  ["lifecycle", "postStart"],
  ["lifecycle", "preStop"],
];

/** The fields that a control looks at, and which of their values it allows. An absent field is always allowed. */
type Control = readonly [reason: string, fields: readonly Field[], allows: (text: string, field: Field) => boolean];

interface Pod {
  readonly spec: Field;
  readonly containers: readonly Field[];
  /** The pod is root only in a user namespace of its own, which the standards allow for. */
  readonly isRemapped: boolean;
  readonly cluster: Cluster;
}

export function podLevel(spec: Field, cluster: Cluster): Verdict {
  const containers = ["containers", "initContainers", "ephemeralContainers"].flatMap((key) => itemsOf(spec.at(key)));
  const isRemapped = cluster.atLeast("1.35") && spec.at("hostUsers").boolean === false;
  const pod = { spec, containers, isRemapped, cluster };

  const controls = baselineControls(pod);
  const broken = controls.find(([, fields, allows]) =>
    fields.some((field) => field.state === "known" && !allows(field.text ?? "", field)),
  );
  if (broken) return { level: "privileged", reason: broken[0] };
  if (controls.some(([, fields]) => fields.some((field) => field.state === "unknown"))) return { level: undefined };
  const reason = beyondRestricted(pod);
  return reason ? { level: "baseline", reason } : { level: "restricted" };
}

function baselineControls({ spec, containers, isRemapped, cluster }: Pod): Control[] {
  const inContexts = (...path: Path) => [spec, ...containers].map((owner) => owner.at("securityContext", ...path));
  const inContainers = (...path: Path) => containers.map((container) => container.at(...path));
  const inItems = (lists: Field[], key: string) => lists.flatMap(itemsOf).map((item) => item.at(key));
  const isOff = (_: string, field: Field) => field.boolean === false;
  const isEmpty = (text: string) => text === "";
  const annotations = spec.parent?.at("metadata", "annotations").entries() ?? [];
  const hosts = PROBES_AND_HOOKS.flatMap((path) =>
    ["httpGet", "tcpSocket"].flatMap((key) => inContainers(...path, key, "host")),
  );
  return [
    ["runs a privileged container", inContainers("securityContext", "privileged"), isOff],
    ["shares a namespace with the node", ["hostNetwork", "hostPID", "hostIPC"].map((key) => spec.at(key)), isOff],
    ["uses a hostPath volume", inItems([spec.at("volumes")], "hostPath"), () => false],
    ["uses a host port", inItems(inContainers("ports"), "hostPort"), (_, field) => field.number === 0],
    [
      "adds a powerful capability",
      inContainers("securityContext", "capabilities", "add").flatMap(itemsOf),
      (name) => BASELINE_CAPABILITIES.test(name),
    ],
    ["runs a Windows host process", inContexts("windowsOptions", "hostProcess"), isOff],
    ["unmasks /proc", inContainers("securityContext", "procMount"), (type) => isRemapped || type === "Default"],
    ["switches seccomp off", inContexts("seccompProfile", "type"), (type) => CONFINED.test(type)],
    ["switches AppArmor off", inContexts("appArmorProfile", "type"), (type) => CONFINED.test(type)],
    [
      "switches AppArmor off",
      annotations.filter(({ key }) => String(key).startsWith("container.apparmor.security.beta.kubernetes.io/")),
      (profile) => /^(?:$|runtime\/default$|localhost\/)/.test(profile),
    ],
    ["sets an SELinux user or role", ["user", "role"].flatMap((key) => inContexts("seLinuxOptions", key)), isEmpty],
    [
      "sets its own SELinux type",
      inContexts("seLinuxOptions", "type"),
      (type) =>
        /^(?:container_(?:init_|kvm_)?t)?$/.test(type) || (type === "container_engine_t" && cluster.atLeast("1.31")),
    ],
    [
      "sets an unsafe sysctl",
      inItems([spec.at("securityContext", "sysctls")], "name"),
      (name) => SYSCTLS.some(([release, names]) => cluster.atLeast(release) && names.test(name)),
    ],
    ["names a host in a probe or a hook", cluster.atLeast("1.34") ? hosts : [], isEmpty],
  ];
}

function beyondRestricted({ spec, containers, isRemapped }: Pod): string | undefined {
  const shared = spec.at("securityContext");
  const own = containers.map((container) => container.at("securityContext"));
  const isUnset = (field: Field) => field.state === "absent";
  /** The pod sets it or every container does, and none sets another value. */
  const holds = (path: Path, test: (field: Field) => boolean) =>
    [shared, ...own].every((context) => isUnset(context.at(...path)) || test(context.at(...path))) &&
    (!isUnset(shared.at(...path)) || own.every((context) => !isUnset(context.at(...path))));

  if (!isRemapped) {
    const users = [shared, ...own].map((context) => context.at("runAsUser"));
    if (users.some((user) => !isUnset(user) && !user.number)) return "may run as root";
    if (!holds(["runAsNonRoot"], (field) => field.boolean === true)) return "does not set runAsNonRoot";
  }
  const sources = itemsOf(spec.at("volumes")).flatMap((volume) => volume.entries());
  if (
    sources.some((source) => source.key !== "name" && !isUnset(source) && !RESTRICTED_VOLUMES.test(String(source.key)))
  ) {
    return "uses a type of volume that restricted forbids";
  }
  if (own.some((context) => context.at("procMount").string === "Unmasked")) return "unmasks /proc";
  if (spec.at("os", "name").string === "windows") return undefined;

  if (own.some((context) => context.at("allowPrivilegeEscalation").boolean !== false))
    return "allows privilege escalation";
  const names = (context: Field, key: string) => itemsOf(context.at("capabilities", key)).map((item) => item.string);
  if (own.some((context) => !names(context, "drop").includes("ALL"))) return "does not drop all capabilities";
  if (own.some((context) => names(context, "add").some((name) => name !== "NET_BIND_SERVICE")))
    return "adds a capability";
  return holds(["seccompProfile", "type"], (field) => field.state === "known") ? undefined : "sets no seccomp profile";
}

/** A list that a template supplies counts as one unknown item. */
function itemsOf(list: Field): Field[] {
  return list.state === "unknown" && !list.isList ? [list] : [...list.items(), ...list.fragments()];
}
