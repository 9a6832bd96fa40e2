// Where each pack's current CRDs and old example objects come from.

/** Files of a GitHub repository at some tags or commits. `paths` are git pathspecs. */
export interface Source {
  readonly repository: string;
  readonly revisions: readonly string[];
  readonly paths: readonly string[];
}

export interface Operator {
  /** For `git grep`: finds the files that may hold its objects. */
  readonly groups: string;
  /** The CRDs of the release that the pack migrates to. */
  readonly definitions: readonly Source[];
  /** Versions that those files list, and that the release does not serve unless it is told to. */
  readonly unserved?: readonly string[];
  /** Manifests and Markdown pages of old releases. */
  readonly examples: readonly Source[];
  /** Further releases, with their test data, which the pack was not written from. */
  readonly otherExamples: readonly Source[];
  /** Matches `apiVersion kind` of the objects that the pack is for. */
  readonly old: RegExp;
  /** Matches those among them whose kind no current kind replaces field for field. */
  readonly noSuccessor?: RegExp;
  /** The CRDs of those old releases. An example that all of them refuse never worked. */
  readonly oldDefinitions: readonly Source[];
  /** What the old release's webhook or CEL rules refused, which its schema does not show. */
  readonly wasRefused?: (kind: string, spec: Readonly<Record<string, unknown>>) => boolean;
  /** Its objects are migrated with the help of their neighbours, so each is given with the rest of its file. */
  readonly needsNeighbours?: boolean;
  /** The same examples before and after the operator's own move, to compare the pack's result with. */
  readonly rewritten: readonly (readonly [before: Source, after: Source])[];
}

function source(repository: string, revisions: string, ...paths: string[]): Source {
  return { repository, revisions: revisions.split(" "), paths: paths.length > 0 ? paths : ["*.yaml", "*.yml", "*.md"] };
}

const CERT_MANAGER = "cert-manager/cert-manager";
const EMISSARY = "emissary-ingress/emissary";
const EXTERNAL_SECRETS = "external-secrets/external-secrets";
const GATEWAY_API = "kubernetes-sigs/gateway-api";
const ISTIO = "istio/istio";
const KARPENTER = "aws/karpenter-provider-aws";
const STRIMZI = "strimzi/strimzi-kafka-operator";
const TRAEFIK = "traefik/traefik";

const OLD_CERT_MANAGER_PAGES = source("cert-manager/website", "d984c18c23ff552e9b3fe9ea0815260ede4b0778", "content");
const ambassadorPages = (folder: string) =>
  source("datawire/ambassador-docs", "7d7a611bee546e6a70ef2a8f0e43b65ecdb65be5", `docs/${folder}`);

/** Each Flux controller, its current release, and old ones. */
const FLUX_CONTROLLERS = [
  ["helm", "v1.6.3", "v0.10.1 v0.37.4"],
  ["image-automation", "v1.2.1", "v0.7.0 v0.14.1 v0.37.1 v0.41.2"],
  ["image-reflector", "v1.2.0", "v0.7.1 v0.24.0 v0.35.2"],
  ["kustomize", "v1.9.4", "v0.14.1 v0.35.1"],
  ["notification", "v1.9.3", "v0.29.1 v0.33.0"],
  ["source", "v1.9.1", "v0.21.2 v0.36.1"],
] as const;

const OPERATORS: Readonly<Record<string, Operator>> = {
  "cert-manager": {
    groups: "apiVersion: .*(cert-?manager)",
    definitions: [source(CERT_MANAGER, "v1.21.1", "deploy/crds")],
    examples: [
      source(CERT_MANAGER, "v0.5.2 v0.7.2 v0.10.1 v0.11.1 v0.16.1 v1.5.5", "docs", "design", "test", "pkg/*.yaml"),
      OLD_CERT_MANAGER_PAGES,
    ],
    otherExamples: [
      source(CERT_MANAGER, "v0.6.2 v0.8.1 v0.12.0 v0.15.2 v1.0.4", "*.yaml", "*.md", "*.rst"),
      source("cert-manager/website", "512ad7d55cc6a8c47bf853dd794eab8b18cd9f0f", "content"),
    ],
    oldDefinitions: [source(CERT_MANAGER, "v0.10.1 v0.11.1 v0.16.1", "deploy/manifests/00-crds.yaml", "deploy/crds")],
    rewritten: [
      [
        OLD_CERT_MANAGER_PAGES,
        source("cert-manager/website", "776e5dba56510fc9de84206b806b568447077f25", "content/docs"),
      ],
    ],
    old: /^(certmanager\.k8s\.io\/|(acme\.)?cert-manager\.io\/v1(alpha|beta))/,
  },
  emissary: {
    groups: "apiVersion: .*(getambassador)",
    definitions: [source(EMISSARY, "v4.1.0", "pkg/api/getambassador.io/crds.yaml")],
    unserved: ["v1", "v2"],
    examples: [source(EMISSARY, "v0.86.1 v1.7.4 v1.14.4"), ambassadorPages("emissary/1.14")],
    otherExamples: [source(EMISSARY, "v1.0.0 v1.5.5 v1.12.4 v2.2.2"), ambassadorPages("edge-stack/1.8")],
    oldDefinitions: [source(EMISSARY, "v1.14.4", "docs/yaml/ambassador/ambassador-crds.yaml")],
    rewritten: [[ambassadorPages("emissary/1.14"), ambassadorPages("emissary/2.1")]],
    old: /^getambassador\.io\/v[12]/,
    // The kinds of Edge Stack and of its installer. Their CRDs are not in a public repository.
    noSuccessor: / (Filter|FilterPolicy|Project\w*|RateLimit|AmbassadorInstallation)$/,
  },
  "external-secrets": {
    groups: "apiVersion: .*(external-secrets|kubernetes-client)",
    definitions: [source(EXTERNAL_SECRETS, "v2.9.0", "config/crds/bases/external-secrets.io_*")],
    examples: [
      source(EXTERNAL_SECRETS, "v0.4.4 v0.9.20 v0.15.1", "docs"),
      source("external-secrets/kubernetes-external-secrets", "8.5.5"),
    ],
    otherExamples: [source(EXTERNAL_SECRETS, "v0.2.2 v0.5.9 v0.8.12 v0.10.7 v0.16.2")],
    oldDefinitions: [source(EXTERNAL_SECRETS, "v0.4.4 v0.9.20 v0.15.1", "deploy/crds")],
    rewritten: [[source(EXTERNAL_SECRETS, "v0.15.1", "docs"), source(EXTERNAL_SECRETS, "v0.17.0", "docs")]],
    old: /^(external-secrets\.io\/v1(alpha1|beta1) (Cluster)?(ExternalSecret|SecretStore)$|kubernetes-client\.io\/)/,
    noSuccessor: /^kubernetes-client\.io\//,
  },
  flux: {
    groups: "apiVersion: .*(flux)",
    definitions: FLUX_CONTROLLERS.map(([name, now]) => source(`fluxcd/${name}-controller`, now, "config/crd/bases")),
    examples: [
      ...FLUX_CONTROLLERS.map(([name, , old]) => source(`fluxcd/${name}-controller`, old)),
      source("fluxcd/flux2", "v0.13.4 v0.41.2"),
      source("fluxcd/helm-operator", "v1.4.4"),
    ],
    otherExamples: [
      source("fluxcd/flux2", "v0.5.9 v0.31.5 v2.0.1"),
      source("fluxcd/helm-controller", "v0.22.2 v0.32.2"),
      source("fluxcd/kustomize-controller", "v0.7.4 v0.26.3"),
      source("fluxcd/notification-controller", "v0.13.0 v1.2.4"),
      source("fluxcd/source-controller", "v0.12.2 v1.2.5"),
    ],
    oldDefinitions: FLUX_CONTROLLERS.map(([name, , old]) =>
      source(`fluxcd/${name}-controller`, old, "config/crd/bases"),
    ),
    rewritten: FLUX_CONTROLLERS.map(([name, now, old]) => [
      source(`fluxcd/${name}-controller`, old.replace(/.* /, ""), "config"),
      source(`fluxcd/${name}-controller`, now, "config"),
    ]),
    old: /^(\w+\.toolkit\.fluxcd\.io\/v[12](alpha|beta)[12] |helm\.fluxcd\.io\/|flux\.weave\.works\/)/,
  },
  "gateway-api": {
    groups: "apiVersion: .*(networking)",
    definitions: [source(GATEWAY_API, "v1.6.1", "config/crd/experimental")],
    examples: [source(GATEWAY_API, "v0.3.0 v0.4.3 v0.5.1 v0.8.1 v1.0.0 v1.2.1", "examples", "conformance")],
    otherExamples: [source(GATEWAY_API, "v0.4.0 v0.5.0 v0.6.0 v0.8.0 v1.3.0")],
    oldDefinitions: [source(GATEWAY_API, "v0.4.3 v0.5.1 v0.8.1 v1.0.0 v1.2.1", "config/crd")],
    rewritten: [[source(GATEWAY_API, "v0.8.1", "examples"), source(GATEWAY_API, "v1.6.1", "examples")]],
    old: /^(gateway\.networking\.k8s\.io\/v1(alpha\d|beta1(?! ReferenceGrant))|networking\.x-k8s\.io\/)/,
    noSuccessor: /^networking\.x-k8s\.io\//,
  },
  istio: {
    groups: "apiVersion: .*(istio)",
    definitions: [source(ISTIO, "1.30.3", "manifests/charts/base/files/crd-all.gen.yaml")],
    examples: [source(ISTIO, "1.0.9 1.4.10 1.10.6 1.20.8", "samples", "tests/*.yaml")],
    otherExamples: [
      source(ISTIO, "1.1.17 1.5.10 1.8.6 1.13.9 1.18.7", "samples", "tests/*.yaml", "pilot/*.yaml", "pkg/*.yaml"),
    ],
    oldDefinitions: [source(ISTIO, "1.10.6 1.20.8", "manifests/*crd-all.gen.yaml")],
    rewritten: [[source(ISTIO, "1.20.8", "samples"), source(ISTIO, "1.30.3", "samples")]],
    old: /^(networking|security|telemetry|authentication|rbac|config)\.istio\.io\/v1(alpha|beta)/,
    noSuccessor: /^(authentication|rbac|config)\./,
  },
  karpenter: {
    groups: "apiVersion: .*(karpenter)",
    definitions: [source(KARPENTER, "v1.14.1", "pkg/apis/crds")],
    examples: [source(KARPENTER, "v0.16.3 v0.27.8 v0.31.5 v0.32.10 v0.37.8", "examples", "website", "test", "tools")],
    otherExamples: [source(KARPENTER, "v0.13.2 v0.24.0 v0.30.0 v0.33.6 v0.35.5")],
    oldDefinitions: [source(KARPENTER, "v0.27.8 v0.31.5 v0.32.10 v0.37.8", "pkg/apis/crds")],
    needsNeighbours: true,
    rewritten: [[source(KARPENTER, "v0.37.8", "examples/v1beta1"), source(KARPENTER, "v1.0.14", "examples/v1")]],
    wasRefused(kind, spec) {
      const lacksSelectors = (settings: object) =>
        !("subnetSelector" in settings && "securityGroupSelector" in settings);
      if (kind === "Provisioner") return !spec.providerRef && lacksSelectors(spec.provider ?? {});
      if (kind === "AWSNodeTemplate") return lacksSelectors(spec);
      return kind === "EC2NodeClass" && !spec.role === !spec.instanceProfile;
    },
    old: /^karpenter\.(sh|k8s\.aws)\/v1(alpha\d|beta1) (Provisioner|AWSNodeTemplate|NodePool|EC2NodeClass)$/,
  },
  strimzi: {
    groups: "apiVersion: .*(strimzi)",
    definitions: [source(STRIMZI, "1.2.0", "install/cluster-operator/*Crd*")],
    examples: [source(STRIMZI, "0.21.1 0.28.0 0.38.0 0.45.2 0.48.0", "examples")],
    otherExamples: [source(STRIMZI, "0.15.0 0.23.0 0.31.1 0.35.1 0.40.0", "*.yaml")],
    oldDefinitions: [source(STRIMZI, "0.21.1 0.28.0 0.38.0 0.45.2 0.48.0", "install/cluster-operator/*Crd*")],
    needsNeighbours: true,
    rewritten: [[source(STRIMZI, "0.48.0", "examples"), source(STRIMZI, "0.49.0", "examples")]],
    old: /^kafka\.strimzi\.io\/v1(alpha|beta)/,
    noSuccessor: / (KafkaConnectS2I|KafkaMirrorMaker)$/,
  },
  traefik: {
    groups: "apiVersion: .*(traefik)",
    definitions: [source(TRAEFIK, "v3.7.9", "docs/content/reference/*/kubernetes-crd-definition-v1.yml")],
    examples: [source(TRAEFIK, "v2.1.9 v2.4.14 v2.9.10", "docs", "integration")],
    otherExamples: [source(TRAEFIK, "v2.0.7 v2.3.7 v2.5.7 v2.8.8 v2.11.0")],
    oldDefinitions: [source(TRAEFIK, "v2.9.10", "docs/content/reference/*/kubernetes-crd-definition-v1.yml")],
    rewritten: [[source(TRAEFIK, "v2.9.10", "docs"), source(TRAEFIK, "v3.0.4", "docs")]],
    old: /^traefik\.containo\.us\//,
  },
};

/** Reads a script's arguments, `CLONES [PACK…]`. Naming no pack chooses all. */
export function readArguments([clones, ...packs]: readonly string[]): { clones: string; chosen: [string, Operator][] } {
  if (!clones) throw new Error("name the folder that holds the operators' repositories");
  const unknown = packs.find((pack) => !Object.hasOwn(OPERATORS, pack));
  if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(OPERATORS).join(", ")}`);
  return { clones, chosen: Object.entries(OPERATORS).filter(([pack]) => packs.length === 0 || packs.includes(pack)) };
}
