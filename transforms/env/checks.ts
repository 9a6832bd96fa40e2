import type { Check } from "../../src/plugin/index.ts";

const SHELL = "https://pubs.opengroup.org/onlinepubs/9799919799/utilities/V3_chap02.html#tag_19_06_02";

export const checks = {
  substitution: {
    description: "Puts in the values of `$NAME` and `${NAME}`, when `--env`, `--dotenv` or `--set` gives variables.",
    details: [
      "A value stays one value whatever it holds, and takes the type of its field. Replacing text with `envsubst` does",
      "neither: it turns the version `1.10` into a number, and breaks the YAML when a value holds a quote.",
      "An object with the annotation or label `kustomize.toolkit.fluxcd.io/substitute: disabled` is left as it is.",
    ].join("\n"),
    source: SHELL,
    severity: "note",
  },
  unset: {
    description: "Finds a variable that has no value during substitution.",
    details: [
      "It stays as written, so the `$uri` of an nginx config survives. That is an error where the cluster cannot take it,",
      "or where it is the whole value of a Secret's entry or an env entry. Elsewhere it is a warning. `--unset` changes this.",
    ].join("\n"),
    source: SHELL,
  },
  "left-over": {
    description: "Finds a variable that nothing fills, in a field that cannot hold it, such as a quantity or a name.",
    details: [
      "A server that is given `$MEMORY` for a quantity names neither the field nor the line. A variable is not reported",
      "when the `postBuild` of a Flux Kustomization in the run can supply it, or with `--syntax flux`.",
    ].join("\n"),
    source: "https://kubernetes.io/docs/reference/kubernetes-api/common-definitions/quantity/",
    cures: ["quantities must match the regular expression …", "unable to parse quantity's suffix"],
  },
  "unsupported-form": {
    description: "Finds a `${…}` that substitution cannot work out, such as `${NAME%.*}` without `--syntax flux`.",
    details: "It stays as written. That is an error where the cluster cannot take it, and a warning elsewhere.",
    source: SHELL,
  },
  value: {
    description: "Finds a variable whose value does not suit its field.",
    details: [
      "A number, a boolean and base64 text must be one. A value cannot supply a list or a map, or give a map the same key",
      "twice. Those are errors. A value that leaves a name empty, or that would be changed on its way, is a warning.",
    ].join("\n"),
    source: "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation",
  },
  script: {
    description: "Finds a variable that was replaced in a script or a command, where the container's own may be meant.",
    details: "Write it as `$${NAME}`, or leave it out of `--vars`, to keep it for the container's shell.",
    source: "https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/",
  },
} satisfies Record<string, Check>;
