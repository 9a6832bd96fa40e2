// The HelmRelease of Flux 1's Helm Operator. In Flux 2 its chart's source is an object of its own.
import {
  type Context,
  type Field,
  isWrittenOut,
  Migration,
  type Resource,
  type Value,
} from "../../src/plugin/index.ts";
import { versionChange } from "./versions.ts";

const GROUPS = ["helm.fluxcd.io", "flux.weave.works", "helm.integrations.flux.weave.works"];
const VERSIONS = ["helm.fluxcd.io/v1", "flux.weave.works/v1beta1"];

/** How often the Helm Operator synced releases, and polled Git, by default. */
const SYNC_INTERVAL = "3m";
const POLL_INTERVAL = "5m";

/** Settings that are read as true or false, so a placeholder in one hides what it must become. */
const SWITCHES = "skipCRDs wait resetValues rollback.enable rollback.retry rollback.wait test.enable".split(" ");

const VALUES_KINDS = new Map([
  ["configMapKeyRef", "ConfigMap"],
  ["secretKeyRef", "Secret"],
]);

export function isFlux1(apiVersion: string): boolean {
  return GROUPS.includes(apiVersion.split("/")[0] ?? "");
}

export function migrateFlux1Release(resource: Resource, context: Context, release: string): Migration {
  const { apiVersion = "", kind } = resource;
  const versionOf = (kind: string, beta: string) => versionChange(beta, kind, release)?.to ?? beta;
  const to = versionOf("HelmRelease", "helm.toolkit.fluxcd.io/v2beta1");
  const migration = new Migration(resource, context, {
    cause: `Flux 2 does not read ${apiVersion}.`,
    to,
    check: "flux-1",
  });
  const spec = resource.at("spec");
  const isHidden = SWITCHES.some((path) => spec.at(...path.split(".")).state === "unknown");
  const parts = ["chart", "rollback", "test", "valuesFrom", "valueFileSecrets"].map((key) => spec.at(key));
  if (
    kind !== "HelmRelease" ||
    !VERSIONS.includes(apiVersion) ||
    !spec.at("chart").isMap ||
    isHidden ||
    parts.some((part) => part.opaque || !isWrittenOut(part) || migration.isPatched(part))
  ) {
    migration.block(
      `Rewrite this as a HelmRelease of ${to}, with a HelmRepository or GitRepository for its chart.`,
      resource.at("apiVersion"),
    );
    return migration;
  }

  migration.risk("Stop the Helm Operator before you apply it, or both will manage the release.");
  migration.change(
    spec,
    "add the interval that is now required",
    spec.at("interval").set(SYNC_INTERVAL, { before: "chart" }),
  );
  const source = spec.at("chart", "git").exists ? "GitRepository" : "HelmRepository";
  moveChart(migration, source, versionOf(source, "source.toolkit.fluxcd.io/v1beta2"));
  keepReleaseIdentity(migration);
  moveValues(migration);
  moveActions(migration);
  for (const annotation of resource.at("metadata", "annotations").entries()) {
    if (!/(fluxcd\.io|flux\.weave\.works)\/automated$/.test(String(annotation.key)) || annotation.text !== "true")
      continue;
    migration.warn(
      annotation,
      "Flux 2 ignores this annotation. To update images, add an ImagePolicy and an ImageUpdateAutomation.",
    );
  }
  return migration;
}

function moveChart(migration: Migration, kind: string, apiVersion: string): void {
  const { resource } = migration;
  const chart = resource.at("spec", "chart");
  const isGit = kind === "GitRepository";
  const url = chart.at(isGit ? "git" : "repository");
  const known = isGit ? ["git", "ref", "path", "secretRef", "skipDepUpdate"] : ["repository", "name", "version"];
  const other = chart.entries().find(({ key }) => !known.includes(String(key)));
  const isOtherScheme = /^(?!https?:|oci:|ssh:)\w+:\/\//.test(url.text ?? "");
  if (other || isOtherScheme || typeof url.value !== "string" || !resource.at("metadata", "name").exists) {
    migration.block(
      "Write a HelmRepository or GitRepository for this chart, and name it in chart.spec.sourceRef.",
      other ?? chart,
    );
    return;
  }

  const name = resource.at("metadata", "name").value ?? "";
  const namespace = resource.at("metadata", "namespace").value;
  const spec = {
    interval: POLL_INTERVAL,
    ...(isGit ? gitSource(migration, chart) : { ...(url.text?.startsWith("oci:") && { type: "oci" }), url: url.value }),
  };
  const source = { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) }, spec };
  const step = `add a ${kind} for the chart`;
  migration.change(chart, step, resource.addObject(source));
  migration.moveTo(chart.at(isGit ? "path" : "name"), chart.at("spec", "chart"), { step });
  migration.moveTo(chart.at("version"), chart.at("spec", "version"), { step });
  // The Helm Operator upgraded on each commit to the chart. Flux 2 waits for a new chart version, unless it is told.
  if (isGit) migration.edits.push(chart.at("spec", "reconcileStrategy").set("Revision"));
  migration.edits.push(chart.at("spec", "sourceRef").set({ kind, name }));
  for (const key of ["git", "repository", "ref", "secretRef", "skipDepUpdate"]) migration.remove(chart.at(key), step);
  migration.note(
    `If the repository is private, give the ${kind} a secretRef: the Helm Operator's own credentials are not used.`,
  );
}

function gitSource(migration: Migration, chart: Field): Record<string, Value> {
  // Flux 2 takes only URLs, where Git also takes `user@host:path`.
  const url = String(chart.at("git").value).replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/");
  const ref = chart.at("ref").value ?? "master";
  const text = chart.at("ref").text ?? "";
  const type = /^[0-9a-f]{40}$/.test(text) ? "commit" : /^v?\d+\.\d+/.test(text) ? "tag" : "branch";
  if (type !== "commit" && chart.at("ref").exists)
    migration.risk(`chart.ref could name a branch or a tag. Check that it is a ${type}.`);
  const secret = chart.at("secretRef", "name").value;
  return { url, ref: { [type]: typeof ref === "string" ? ref : text }, ...(secret && { secretRef: { name: secret } }) };
}

/** Flux 2 names and stores a release differently by default, and would install a second one. */
function keepReleaseIdentity(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  const built = (...path: string[]) => resource.built.at(...path).value ?? undefined;
  const target = built("spec", "targetNamespace");
  const helm = spec.at("helmVersion");
  if (helm.exists && helm.string !== "v3")
    migration.block("Flux 2 has only Helm 3. Convert the release with helm-2to3, then set helmVersion to v3.", helm);
  migration.remove(helm);
  if (target)
    migration.change(
      spec,
      "keep the release in targetNamespace",
      spec.at("storageNamespace").set(target, { after: "targetNamespace" }),
    );
  if (built("spec", "releaseName")) return;
  if (
    [target ?? "", built("metadata", "namespace") ?? "", built("metadata", "name")].some(
      (part) => typeof part !== "string",
    )
  ) {
    migration.block(
      "Flux 2 names a release differently by default. Set releaseName to the name that `helm list` shows.",
      spec,
    );
  }
  const namespace = built("metadata", "namespace") ?? "default";
  const name = [...new Set([namespace, target ?? namespace]), built("metadata", "name")].join("-");
  migration.change(spec, "keep the release's name", spec.at("releaseName").set(name, { before: "chart" }));
  if (!built("metadata", "namespace"))
    migration.risk("releaseName starts with the namespace, which is taken to be default. Check it with `helm list`.");
}

function moveValues(migration: Migration): void {
  const { resource } = migration;
  const sources = resource.at("spec", "valuesFrom");
  const step = "give each item of valuesFrom a kind and a name";
  // Flux 2 reads the chart's files before all other values, so only those at the head of the list can move.
  const isChartFile = (source: Field) =>
    source.entries().length === 1 &&
    source.at("chartFileRef").entries().length === 1 &&
    typeof source.at("chartFileRef", "path").value === "string";
  const files = sources.items().filter((_, index, all) => all.slice(0, index + 1).every(isChartFile));
  if (files.length > 0) {
    const chartPath = resource.at("spec", "chart", "path");
    // In a Git repository the paths start at its root.
    const paths = ["values.yaml", ...files.map((file) => file.at("chartFileRef", "path").value)].map((path) =>
      typeof chartPath.value === "string" ? `${chartPath.value.replace(/\/$/, "")}/${path}` : String(path),
    );
    const removals = files.length === sources.items().length ? [sources.remove()] : files.map((file) => file.remove());
    migration.change(
      sources,
      "list the chart's own files in valuesFiles",
      resource.at("spec", "chart", "spec", "valuesFiles").set(paths),
      ...removals,
    );
  }
  for (const source of sources.items().slice(files.length)) {
    const [reference, ...others] = source.entries();
    const kind = VALUES_KINDS.get(String(reference?.key));
    const namespace = reference?.at("namespace");
    const isElsewhere = namespace?.exists && namespace.value !== resource.built.at("metadata", "namespace").value;
    const hasOtherKeys = reference
      ?.entries()
      .some(({ key }) => !["name", "namespace", "key", "optional"].includes(String(key)));
    if (!reference?.isMap || !kind || others.length > 0 || isElsewhere || hasOtherKeys) {
      migration.block(
        "valuesFrom now takes only a ConfigMap or a Secret of the same namespace. A file of the chart goes in chart.spec.valuesFiles.",
        source,
      );
      continue;
    }
    migration.change(source, step, source.at("kind").set(kind));
    migration.moveTo(reference.at("name"), source.at("name"), { step });
    migration.moveTo(reference.at("key"), source.at("valuesKey"), { step });
    migration.moveTo(reference.at("optional"), source.at("optional"), { step });
    migration.remove(reference, step);
  }

  const secrets = resource.at("spec", "valueFileSecrets");
  if (!secrets.exists) return;
  if (sources.exists) migration.block("Make these Secrets the first items of valuesFrom.", secrets);
  const kinds = secrets.items().map((secret) => secret.at("kind").set("Secret", { before: "name" }));
  migration.change(secrets, "move valueFileSecrets to valuesFrom", ...kinds, secrets.rename("valuesFrom"));
}

function moveActions(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const [rollback, test] = [spec.at("rollback"), spec.at("test")];
  const step = "move Helm's settings under install, upgrade and rollback";
  const set = (action: string, key: string, value: Value) =>
    migration.change(spec, step, spec.at(action, key).set(value));
  const isOn = (field: Field) => field.boolean === true;

  for (const timeout of [spec.at("timeout"), rollback.at("timeout"), test.at("timeout")]) {
    if (timeout.number !== undefined || timeout.opaque)
      migration.change(timeout, "write timeouts as durations", timeout.set(`${timeout.value}s`));
  }
  if (spec.at("maxHistory").state === "absent")
    migration.change(spec, "keep ten revisions", spec.at("maxHistory").set(10, { before: "chart" }));
  if (!(spec.at("wait").boolean ?? (isOn(rollback.at("enable")) || isOn(test.at("enable"))))) {
    for (const action of ["install", "upgrade"]) set(action, "disableWait", true);
  }
  if (isOn(spec.at("skipCRDs"))) set("install", "crds", "Skip");
  if (spec.at("resetValues").boolean === false) set("upgrade", "preserveValues", true);
  if (isOn(rollback.at("enable"))) {
    const retries = isOn(rollback.at("retry")) ? (rollback.at("maxRetries").value ?? 5) : 0;
    // The Helm Operator took a limit of zero as no limit.
    set("upgrade", "remediation", {
      retries: isOn(rollback.at("retry")) && retries === 0 ? -1 : retries,
      remediateLastFailure: true,
    });
    if (!isOn(rollback.at("wait"))) set("rollback", "disableWait", true);
  }
  migration.moveTo(spec.at("forceUpgrade"), spec.at("upgrade", "force"), { step });
  migration.moveTo(spec.at("disableOpenAPIValidation"), spec.at("install", "disableOpenAPIValidation"), { step });
  const replaced = [
    ...["wait", "skipCRDs", "resetValues"].map((key) => spec.at(key)),
    ...["enable", "retry", "maxRetries", "wait"].map((key) => rollback.at(key)),
  ];
  for (const field of [...replaced, test.at("cleanup")]) migration.remove(field, step);
}
