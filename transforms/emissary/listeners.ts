// Ambassador 1 worked out where to listen from its Module, Hosts and TLSContexts. Emissary must be told.
import { type Context, type Field, Migration, nearest, type Resource, type Value } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import {
  type Entry,
  GATHERED,
  type Installation,
  idsOf,
  installations,
  newObject,
  severityOf,
} from "./installation.ts";
import { CURRENT, operator } from "./operator.ts";
import { addHosts, linkContext } from "./tls-hosts.ts";

/** Settings of the `ambassador` Module that Emissary ignores, and what does their work now. */
const MOVED_SETTINGS = new Map([
  ["service_port", "each Listener's port"],
  ["use_proxy_proto", "PROXY in each Listener's protocolStack"],
  ["x_forwarded_proto_redirect", "each Host's requestPolicy"],
  ["xff_num_trusted_hops", "each Listener's l7Depth"],
]);

const CLEARTEXT_PORT = 8080;
const TLS_PORT = 8443;

export function addListeners(resource: Resource, context: Context): void {
  if (resource.partial || operator.oldDefinition(context, { apiVersion: CURRENT, kind: "Mapping" })) return;
  const all = installations(context);
  const isModule = resource.kind === "Module" && resource.name === "ambassador";
  for (const installation of all.values()) {
    const isOwn = ({ owner }: Entry) => owner.id === resource.id;
    const isMember = () => idsOf(resource.at("spec")).includes(JSON.stringify(installation.id));
    const anchor = anchorsOf(installation).find(isOwn);
    const migration = new Migration(
      resource,
      context,
      anchor
        ? {
            cause:
              "Emissary 2 and later serve nothing without a Listener and a Host, and these files have no Listener.",
            check: "listener",
            severity:
              settingsOf(anchor.spec).length > 0
                ? "warning"
                : severityOf(installation.entries.find(({ isOld }) => isOld) ?? anchor),
          }
        : { cause: "Emissary ignores some settings of this Module.", check: "module-setting" },
    );
    if (anchor) addFor(migration, installation, anchor);
    if (isModule && isMember()) removeSettings(migration, installation, anchor !== undefined);
    migration.report();

    if (resource.kind === "Listener" && isMember()) updateListener(resource, context, installation);
    if (resource.kind === "Host" && isMember()) linkContext(resource, context, installation);
    for (const termination of installation.terminations) {
      if (isOwn(termination.entry)) addHosts(resource, context, installation, termination);
    }
  }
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

function settingsOf(spec: Field): Field[] {
  return [...MOVED_SETTINGS.keys()].map((key) => spec.at("config", key)).filter((setting) => setting.exists);
}

function addFor(migration: Migration, installation: Installation, anchor: Entry): void {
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
    id === "default"
      ? "ambassador"
      : String(id).replace(/^[\w .-]+$/, (plain) => plain.toLowerCase().replace(/[_ ]/g, "-"));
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

/** A setting is removed only once it is known to act elsewhere. */
function removeSettings(migration: Migration, installation: Installation, isAnchor: boolean): void {
  const { resource } = migration;
  const config = resource.at("spec", "config");
  const settings = settingsOf(resource.at("spec"));
  // A Module that has just been lifted out of an annotation is known only by that.
  const old =
    installation.modules.find(({ owner }) => owner.id === resource.id) ??
    installation.modules.find(({ owner }) => owner.kind !== "Module");
  const hasHosts = installation.hosts.length + installation.terminations.length > 0;
  const isCarried = (setting: Field) => {
    if (setting.value === false || setting.value === 0) return true;
    if (!old || migration.isPatched(setting)) return false;
    if (installation.listeners.length === 0) return setting.key !== "x_forwarded_proto_redirect" || !hasHosts;
    return setting.state === "known" && ["use_proxy_proto", "xff_num_trusted_hops"].includes(String(setting.key));
  };
  const carried = settings.filter(isCarried);
  for (const setting of settings.filter((each) => !carried.includes(each))) {
    const message = `Emissary 2 and later ignore ${setting.key}. Remove it, and set ${MOVED_SETTINGS.get(String(setting.key))}.`;
    migration.context.report(setting, message, { check: "module-setting", at: "key" });
  }
  const [first] = carried;
  if (!first) return;
  const edits =
    carried.length === config.entries().length ? [config.set({})] : carried.map((setting) => setting.remove());
  migration.change(first, `remove ${inWords(carried.map(({ key }) => String(key)))} from the Module`, ...edits);
  if (!isAnchor) migration.risk("Check that the Listeners and Hosts now have these settings.");
}

/** Gives a Listener that is already written the settings of the Module. */
function updateListener(resource: Resource, context: Context, { modules }: Installation): void {
  const [owner] = nearest(
    resource,
    modules.map((each) => each.owner),
  );
  const config = modules.find((each) => each.owner === owner)?.spec.at("config");
  if (!config) return;
  const spec = resource.at("spec");
  const migration = new Migration(resource, context, {
    cause: "Emissary ignores some settings of the ambassador Module, and this Listener lacks them.",
    check: "module-setting",
  });
  const hops = config.at("xff_num_trusted_hops").number;
  if (hops && spec.at("l7Depth").state === "absent")
    migration.change(spec, `set l7Depth to ${hops}`, spec.at("l7Depth").set(hops));
  const [protocol, stack] = [spec.at("protocol"), spec.at("protocolStack")];
  const layers = stack.isList
    ? stack.items().map(({ string }) => string ?? "PROXY")
    : { HTTP: ["HTTP", "TCP"], HTTPS: ["TLS", "HTTP", "TCP"] }[protocol.string as "HTTP"];
  if (
    config.at("use_proxy_proto").boolean &&
    Array.isArray(layers) &&
    layers.includes("TCP") &&
    !layers.includes("PROXY")
  ) {
    const edits = stack.isList
      ? [stack.set(["PROXY", ...layers])]
      : [protocol.set(["PROXY", ...layers]), protocol.rename("protocolStack")];
    migration.change(spec, "put PROXY first in protocolStack", ...edits);
  }
  migration.risk("Check that they suit the load balancer in front of this port.");
  migration.report();
}
