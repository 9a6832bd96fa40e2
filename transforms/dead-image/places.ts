// The places that images have left, and where they went.
import type { Check } from "../../src/plugin/index.ts";

export const CHECKS = {
  frozen: {
    description: "Finds an image from one of the frozen registries of the Kubernetes project.",
    details: [
      "`k8s.gcr.io` was frozen in 2023, as were `gcr.io/google_containers` and `gcr.io/k8s-artifacts-prod` behind it.",
      "They still answer, but may close. `registry.k8s.io` has the same images, and the fix moves to it.",
      "",
      "A new image name restarts the pods, and your nodes must be allowed to reach the new registry, so the fix waits",
      "for `--with dead-image` or `--unsafe`. It is unsafe where a kustomization's `images` must follow it. Run it over",
      "the overlays together with their base.",
    ].join("\n"),
    onRequest: "or-unsafe",
    source: "https://kubernetes.io/blog/2023/03/10/image-registry-redirect/",
  },
  closed: {
    description: "Finds an image whose registry or repository has been shut down.",
    details: [
      "These are `gcr.io/kubebuilder/kube-rbac-proxy`, `gcr.io/kubernetes-helm/tiller` and `docker.pkg.github.com`. A pod",
      "starts only on a node that still has the image, or through a mirror, so the fault shows when a node is replaced.",
      "",
      "There is a fix only for the tags of kube-rbac-proxy that were copied to `registry.k8s.io`. It restarts the pods,",
      "so it waits for `--with dead-image` or `--unsafe`. For the others, the finding names the successor.",
    ].join("\n"),
    onRequest: "or-unsafe",
    source: "https://github.com/kubernetes-sigs/kubebuilder/discussions/3907",
    cures: ['Failed to pull image "gcr.io/kubebuilder/kube-rbac-proxy…"'],
  },
  bitnami: {
    description: "Finds a Bitnami image on Docker Hub that has a version tag.",
    details: [
      "In 2025 these moved to `docker.io/bitnamilegacy`, which gets no updates. There is no fix, because staying on an",
      "image without security patches is your decision. The defaults in Bitnami's own charts get one note a run.",
    ].join("\n"),
    source: "https://github.com/bitnami/containers/issues/83267",
    cures: ['Failed to pull image "docker.io/bitnami/…"'],
  },
} satisfies Record<string, Check>;

interface Place {
  readonly check: keyof typeof CHECKS;
  /** Matches the start of an image's name. */
  readonly prefix: RegExp;
  readonly message: string;
  /** The tags that are gone. Default: all. */
  readonly lost?: RegExp;
  /** What takes the prefix's place, and the tags that are known to be there. Default: all. */
  readonly move?: { readonly to: string; readonly tags?: RegExp };
}

const PLACES: readonly Place[] = [
  {
    check: "frozen",
    prefix: /^(?:k8s\.gcr\.io|(?:(?:us|eu|asia)\.)?gcr\.io\/(?:google[_-]containers|k8s-artifacts-prod))(?=\/|$)/,
    message: "This registry is frozen and may close. Pull the same image from registry.k8s.io.",
    move: { to: "registry.k8s.io" },
  },
  {
    check: "closed",
    prefix: /^gcr\.io(?=\/kubebuilder\/kube-rbac-proxy$)/,
    message:
      "gcr.io/kubebuilder/kube-rbac-proxy no longer pulls. Use registry.k8s.io/kubebuilder/kube-rbac-proxy, which has most tags up to v0.16.0, or quay.io/brancz/kube-rbac-proxy.",
    // From registry.k8s.io/images/k8s-staging-kubebuilder in kubernetes/k8s.io.
    move: { to: "registry.k8s.io", tags: /^v0\.(?:4\.[01]|(?:[589]|1[0-6])\.0|13\.1|14\.[14])$/ },
  },
  {
    check: "closed",
    prefix: /^gcr\.io\/kubernetes-helm\/tiller$/,
    message:
      "gcr.io/kubernetes-helm/tiller no longer pulls. Use ghcr.io/helm/tiller, or move to Helm 3, which needs no Tiller.",
  },
  {
    check: "closed",
    prefix: /^docker\.pkg\.github\.com(?=\/|$)/,
    message: "docker.pkg.github.com closed in 2025, so this image no longer pulls. Look for it at ghcr.io.",
  },
  {
    check: "bitnami",
    prefix: /^(?:(?:index\.|registry-1\.)?docker\.io\/)?bitnami\/(?!sealed-secrets|charts-syncer|minideb)/,
    lost: /^v?\d/,
    message:
      "Bitnami's images with a version tag no longer pull from docker.io/bitnami. Move to a maintained image, or for now to docker.io/bitnamilegacy, which gets no updates.",
  },
];

export interface Diagnosis extends Pick<Place, "check" | "message"> {
  /** Where the same image is known to be, as a replacement of the start of its name. */
  readonly move: { readonly start: 0; readonly end: number; readonly text: string } | undefined;
}

/** `tag` is for an image whose tag is written apart. */
export function diagnose(image: string, tag?: string): Diagnosis | undefined {
  if (!/gcr\.io|bitnami\/|docker\.pkg/.test(image)) return undefined;
  const name = nameOf(image);
  const version = tag || (/^:([^@]*)/.exec(image.slice(name.length))?.[1] ?? "");
  for (const { check, prefix, message, lost, move } of PLACES) {
    const end = prefix.exec(name)?.[0].length;
    if (end === undefined || lost?.test(version) === false) continue;
    const isThere = move && move.tags?.test(version) !== false;
    return { check, message, move: isThere ? { start: 0, end, text: move.to } : undefined };
  }
  return undefined;
}

/** Without its tag and digest. None of these registries has a port. */
export function nameOf(image: string): string {
  return image.replace(/[:@].*/s, "");
}
