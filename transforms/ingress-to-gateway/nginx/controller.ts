// The settings of the controller itself, where the run holds its ConfigMap, its Service or its HelmRelease.
import type { Field } from "../../../src/plugin/index.ts";
import type { Found, Run } from "../run.ts";
import { looksPrivate } from "./class.ts";
import type { Ingress } from "./ingress.ts";

export interface ControllerSetting {
  readonly key: string;
  readonly value: string;
  /** For a message: "the ConfigMap controller". */
  readonly source: string;
}

/** Where each kind keeps the keys of the ConfigMap, and the `spec` of the Service. */
const SOURCES: Readonly<Record<string, { config?: string; service?: string }>> = {
  ConfigMap: { config: "data" },
  Service: { service: "spec" },
  HelmRelease: { config: "spec.values.controller.config", service: "spec.values.controller.service" },
};

export function controllerSettings(ingress: Ingress, run: Run): ControllerSetting[] {
  const sources = run.once(controllerSettings, "", () =>
    Object.keys(SOURCES)
      .flatMap((kind) => run.all(kind))
      .filter((each) => /ingress-nginx|nginx-ingress|nginx-configuration/.test(namesOf(each)))
      .map((found) => ({ ...found, isPrivate: looksPrivate(namesOf(found)), settings: settingsIn(found) }))
      .filter(({ settings }) => settings.length > 0),
  );
  return run
    .seenBy(ingress, sources)
    .filter(({ isPrivate }) => !isPrivate || looksPrivate(ingress.className))
    .flatMap(({ settings }) => settings);
}

function namesOf({ resource, name, namespace }: Found): string {
  const label = resource.at("metadata", "labels", "app.kubernetes.io/name");
  return [name, namespace, label.text, resource.at("spec", "chart", "spec", "chart").text].join(" ");
}

function settingsIn({ resource, name }: Found): ControllerSetting[] {
  const { config, service } = SOURCES[resource.kind ?? ""] ?? {};
  const entries = (path: string | undefined): readonly Field[] =>
    path ? resource.at(...path.split(".")).entries() : [];
  const ranges = entries(service).filter(({ key }) => key === "loadBalancerSourceRanges");
  return [...entries(config), ...ranges].map((field) => ({
    key: String(field.key),
    value:
      field.text ??
      field
        .items()
        .map(({ text }) => text)
        .join(),
    source: `the ${resource.kind} ${name}`,
  }));
}
