// Ambassador 1 worked out where to listen from its Module, Hosts and TLSContexts. Emissary must be told.
import {
  type Context,
  Migration,
  type MigrationGoal,
  nearest,
  type Resource,
  type Value,
} from "../../src/plugin/index.ts";
import {
  type Entry,
  GATHERED,
  type Installation,
  idsOf,
  installations,
  newObject,
  severityOf,
} from "./installation.ts";
import { MOVED_SETTINGS, movedSettings, removeSettings, updateListener } from "./module-settings.ts";
import { CURRENT, operator } from "./operator.ts";
import { addHosts, linkContext } from "./tls-hosts.ts";

const CLEARTEXT_PORT = 8080;
const TLS_PORT = 8443;

/** Does this object's share of giving each installation the Listeners and Hosts that it lacks. */
export function completeInstallations(resource: Resource, context: Context): void {
  if (resource.partial || operator.oldDefinition(context, { apiVersion: CURRENT, kind: "Mapping" })) return;
  const isOwn = ({ owner }: Entry) => owner.id === resource.id;
  for (const installation of installations(context)) {
    const isMember = (kind: string) => resource.kind === kind && idsOf(resource.at("spec")).includes(installation.id);
    const anchor = anchorsOf(installation).find(isOwn);
    const migration = new Migration(resource, context, goalOf(installation, anchor));
    if (anchor) addListeners(migration, installation, anchor);
    if (isMember("Module") && resource.name === "ambassador")
      removeSettings(migration, installation, anchor !== undefined);
    migration.report();

    if (isMember("Listener")) updateListener(resource, context, installation);
    if (isMember("Host")) linkContext(resource, context, installation);
    for (const termination of installation.terminations) {
      if (isOwn(termination.entry)) addHosts(resource, context, installation, termination);
    }
  }
}

function goalOf({ entries }: Installation, anchor: Entry | undefined): MigrationGoal {
  if (!anchor) return { cause: "Emissary ignores some settings of this Module.", check: "module-setting" };
  return {
    cause: "Emissary 2 and later serve nothing without a Listener and a Host, and these files have no Listener.",
    check: "listener",
    severity:
      movedSettings(anchor.spec).length > 0 ? "warning" : severityOf(entries.find(({ isOld }) => isOld) ?? anchor),
  };
}

const anchors = new WeakMap<Installation, readonly Entry[]>();

/** The entries after which Listeners are written: each Module, or else the first object, by preference an old one. */
function anchorsOf(installation: Installation): readonly Entry[] {
  const { entries, modules, listeners } = installation;
  if (listeners.length > 0) return [];
  let found = anchors.get(installation);
  if (!found) {
    const old = entries.filter(({ isOld }) => isOld);
    // By name, since a Kustomize build has its objects in another order than their files.
    const rank = ({ owner, name }: Entry) => `${GATHERED.indexOf(owner.kind ?? "")} ${name}`;
    const candidates = (old.length > 0 ? old : entries).toSorted(
      (a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)),
    );
    const first = candidates.find(({ owner }) => !/\.(md|json)$/.test(owner.file)) ?? candidates[0];
    found = modules.length === 0 && first ? [first] : modules;
    anchors.set(installation, found);
  }
  return found;
}

function addListeners(migration: Migration, installation: Installation, anchor: Entry): void {
  const { id, modules } = installation;
  const isNear = ({ owner }: Entry) =>
    modules.length < 2 ||
    nearest(
      owner,
      modules.map((module) => module.owner),
    ).includes(anchor.owner);
  const hosts = installation.hosts.filter(isNear);
  const terminations = installation.terminations.filter(({ entry }) => isNear(entry));
  const setting = (key: string) =>
    anchor.kind === "Module" && anchor.name === "ambassador" ? anchor.spec.at("config", key) : undefined;
  // A placeholder can be copied into l7Depth. The other settings decide what is written.
  const isHidden = (key: string) =>
    setting(key)?.conditional ||
    (setting(key)?.state === "unknown" && (!setting(key)?.exists || key !== "xff_num_trusted_hops"));
  if ([...MOVED_SETTINGS.keys()].some(isHidden)) {
    migration.block(
      "A template supplies the Module's settings. Write a Listener for each port, with the protocolStack and l7Depth that they imply.",
    );
    return;
  }

  const secureHosts = hosts.filter(({ spec }) => spec.at("tlsSecret").exists);
  const usesTls = terminations.length > 0 || secureHosts.length > 0;
  const port = setting("service_port")?.value ?? (usesTls ? TLS_PORT : CLEARTEXT_PORT);
  const cleartextPorts = [
    ...secureHosts.map(({ spec }) => spec.at("requestPolicy", "insecure", "additionalPort").number ?? CLEARTEXT_PORT),
    ...terminations.map(({ redirectFrom }) => Number(redirectFrom)),
  ].filter((each) => each > 0 && each !== port);

  const prefix =
    id === "default" ? "ambassador" : id.replace(/^[\w .-]+$/, (plain) => plain.toLowerCase().replace(/[_ ]/g, "-"));
  const ports = [...new Set([port, ...cleartextPorts])];
  const needsHost = !usesTls && hosts.length === 0;
  const step = `add ${ports.length > 1 ? "Listeners on ports" : "a Listener on port"} ${ports.join(" and ")}${needsHost ? " and a Host for every name" : ""}`;
  const add = (kind: string, name: string, spec: Record<string, Value>) =>
    migration.change(
      migration.resource.at("apiVersion"),
      step,
      migration.resource.addObject(newObject(kind, `${prefix}-${name}`, anchor, id, spec)),
    );
  for (const each of ports) {
    const isTls = usesTls && each === port;
    // The PROXY header comes before the TLS handshake, which the protocol HTTPSPROXY has the other way round.
    const protocol: Record<string, Value> = setting("use_proxy_proto")?.boolean
      ? { protocolStack: ["PROXY", ...(isTls ? ["TLS"] : []), "HTTP", "TCP"] }
      : { protocol: isTls ? "HTTPS" : "HTTP" };
    const l7Depth = setting("xff_num_trusted_hops")?.value;
    add("Listener", String(each), {
      port: each,
      ...protocol,
      securityModel: "XFP",
      ...(l7Depth && { l7Depth }),
      hostBinding: { namespace: { from: "ALL" } },
    });
  }
  if (needsHost) {
    const action = setting("x_forwarded_proto_redirect")?.boolean ? "Redirect" : "Route";
    add("Host", "wildcard", {
      hostname: "*",
      acmeProvider: { authority: "none" },
      requestPolicy: { insecure: { action } },
    });
  }
  migration.risk(
    "These are what Ambassador 1 had by default. Do not add them if another repository holds the Listeners or the TLS settings.",
  );
  const hostnames = [
    ...hosts.map(({ spec }) => spec.at("hostname").value ?? "*"),
    ...terminations.flatMap((each) => each.hosts),
  ];
  if (hostnames.length > 0 && !hostnames.includes("*")) {
    migration.note(
      'Ambassador 1 also answered for names that no Host has, and for IP addresses. Add a Host for "*" if clients rely on that.',
    );
  }
}
