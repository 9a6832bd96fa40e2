// pkg/apis/core/validation: security contexts, and what each operating system allows.
import type { Node, Rule } from "../node.ts";
import { format, matching, relativePath, subdomain } from "../syntax.ts";
import type { Table } from "../table.ts";
import { choice, each, forbidden, needs, onlyWith, range, since, unique, when } from "../vocabulary.ts";

const id = range(0, 2 ** 31 - 1);
const podOf = (node: Node) => node.within("PodSpec") as Node;

function noEscalation(node: Node): void {
  if (node.value !== false) return;
  const isAdmin = node
    .beside("capabilities", "add")
    .children()
    .some(({ text }) => text === "CAP_SYS_ADMIN");
  const cause = node.beside("privileged").value === true ? "privileged: true" : isAdmin && "CAP_SYS_ADMIN";
  if (cause)
    node.refuse(
      "conflict",
      `allowPrivilegeEscalation cannot be false in a container that has ${cause}. Remove one of the two.`,
    );
}

function unmasked(node: Node): void {
  if (node.text === "Unmasked" && podOf(node).at("hostUsers").value !== false)
    node.refuse(
      "conflict",
      "procMount may be Unmasked only in a pod that has hostUsers: false. Add that, or use Default.",
    );
}

/** The API server takes this, and the kubelet then does not start the container. */
function rootAllowed(user: Node): void {
  if (user.value !== 0) return;
  const pod = podOf(user);
  const own = user.within("Container");
  const isBarred = (container: Node) =>
    (own || !container.at("securityContext", "runAsUser").exists) &&
    (container.at("securityContext", "runAsNonRoot").value ?? pod.at("securityContext", "runAsNonRoot").value) === true;
  if ((own ? [own] : pod.at("containers").children()).some(isBarred))
    user.refuse(
      "root-user",
      "runAsUser is 0 while runAsNonRoot is true, so the container will not start. Change one of the two.",
    );
}

const HOST_NAMESPACES = { hostNetwork: /^net[./]/, hostIPC: /^(?:kernel[./](?:shm|msg|sem$)|fs[./]mqueue[./])/ };

function hostSysctl(node: Node): void {
  for (const [key, names] of Object.entries(HOST_NAMESPACES))
    if (names.test(node.text) && podOf(node).at(key).value === true)
      node.refuse("conflict", `A pod that has ${key}: true may not set ${node.shown}. Remove the sysctl, or ${key}.`);
}

function hostProcess(node: Node): void {
  const pod = podOf(node);
  const ofPod = pod.at("securityContext", "windowsOptions", "hostProcess").value;
  const all = ["containers", "initContainers"].flatMap((key) => pod.at(key).children());
  const values = all.map(
    (container) => container.at("securityContext", "windowsOptions", "hostProcess").value ?? ofPod,
  );
  if (new Set([...values, ofPod ?? values[0]].map(Boolean)).size > 1)
    node.refuse(
      "conflict",
      "hostProcess must be the same for the pod and all its containers. Set it once, for the pod.",
    );
  else if (node.value === true && pod.at("hostNetwork").value !== true)
    node.refuse("conflict", "A hostProcess pod must have hostNetwork: true. Add that.");
}

const NOT_ON: Readonly<Record<string, readonly string[]>> = {
  linux: ["windowsOptions"],
  windows: [
    ...["appArmorProfile", "seLinuxOptions", "seLinuxChangePolicy", "seccompProfile", "fsGroup", "fsGroupChangePolicy"],
    ...["sysctls", "runAsUser", "runAsGroup", "supplementalGroups", "supplementalGroupsPolicy", "capabilities"],
    ...["readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount", "hostUsers"],
    "shareProcessNamespace",
  ],
};

function fitsSystem(name: Node): void {
  const pod = podOf(name);
  const refuse = forbidden(`in a pod whose os.name is ${name.text}`);
  const check: Rule = (map) => {
    for (const key of Object.hasOwn(NOT_ON, name.text) ? (NOT_ON[name.text] ?? []) : []) map.child(key).judge(refuse);
  };
  check(pod);
  check(pod.child("securityContext"));
  for (const key of ["containers", "initContainers"])
    pod.child(key).each((container) => check(container.child("securityContext")));
  for (const key of ["hostPID", "hostIPC"])
    if (name.text === "windows" && pod.child(key).value) pod.child(key).judge(refuse);
}

const localProfile = { type: needs("localhostProfile", "Localhost"), localhostProfile: onlyWith("type", "Localhost") };

export const security: Table = {
  PodOS: { name: [choice("linux", "windows"), fitsSystem] },
  SecurityContext: {
    runAsUser: [id, rootAllowed],
    runAsGroup: id,
    allowPrivilegeEscalation: noEscalation,
    procMount: ["filled", unmasked],
  },
  PodSecurityContext: {
    runAsUser: [id, rootAllowed],
    runAsGroup: id,
    fsGroup: id,
    supplementalGroups: each(id),
    sysctls: unique("name"),
    fsGroupChangePolicy: "filled",
    supplementalGroupsPolicy: "filled",
    seLinuxChangePolicy: ["filled", choice("Recursive", "MountOption")],
  },
  Sysctl: {
    name: [
      matching(
        "name",
        "a name such as net.core.somaxconn",
        /^[a-z\d](?:[-_a-z\d]*[a-z\d])?(?:[./][a-z\d](?:[-_a-z\d]*[a-z\d])?)*$/,
        253,
      ),
      since("1.29", hostSysctl),
    ],
    value: "optional",
  },
  SeccompProfile: {
    // The server takes an empty path here.
    type: when((node) => !node.beside("localhostProfile").exists, localProfile.type),
    localhostProfile: [localProfile.localhostProfile, relativePath],
  },
  AppArmorProfile: {
    type: localProfile.type,
    localhostProfile: [
      "filled",
      localProfile.localhostProfile,
      format("name", "a name without white space around it", (text) => text === text.trim()),
    ],
  },
  WindowsSecurityContextOptions: {
    gmsaCredentialSpecName: ["filled", subdomain],
    gmsaCredentialSpec: "filled",
    runAsUserName: [
      "filled",
      matching(
        "name",
        "a Windows user, such as DOMAIN\\user",
        /^(?:[^\\]*\\)?(?![. ]+$)[^"/\\:;|=,+*?<>@[\]\p{Cc}]{1,104}$/u,
      ),
    ],
    hostProcess,
  },
};
