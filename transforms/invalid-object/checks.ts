import type { Check, Page } from "../../src/plugin/index.ts";

const DOCS = "https://kubernetes.io/docs";
const VALIDATION = "https://github.com/kubernetes/kubernetes/blob/v1.34.0/pkg/apis/core/validation/validation.go";

export const page: Page = {
  finds: `What the API server refuses when it creates an object, by the rules of the target release: missing fields, bad names, values out of range, and fields that contradict each other.

It judges only what it can see. It is silent about a value that holds a variable or a template action, about a patch (also a part of an object in a file that is named as a patch, or that the kustomization beside it does not list), and about a fault of a Kustomize base that its overlays mend. A placeholder such as \`<HOSTNAME>\`, which nothing fills, is an error.

It does not check the types in CEL, and knows nothing of your cluster's admission webhooks, quotas, feature gates or address ranges.`,
  cures: [": Invalid value:", " is invalid: "],
  why: "The server reports these one `kubectl apply` at a time, by a path and not by a line, and often halfway through a rollout.",
  unsafe: `Most faults have more than one remedy, so their fixes are unsafe: they choose the likeliest. Only a missing \`/\` at the start of an Ingress path, and a choice in the wrong case, have a safe fix.`,
};

const error = (check: Check): Check => ({ severity: "error", source: VALIDATION, ...check });

export const checks = {
  required: error({
    description: "A field that the server requires is missing or empty.",
    details:
      "Some fields are required only with others, such as a name for each of a Service's ports. A missing `pathType` has an unsafe fix, which adds `ImplementationSpecific`.",
    cures: [
      'Invalid value: "":',
      "is required",
      "must not be empty",
      "must be 'PersistentVolumeClaim' when referencing",
      "Required value",
      "missing required field",
      "resource name may not be empty",
      "name or generateName is required",
      "must be specified",
      "must be set when",
      "operator must be Exists when",
      "must specify one of",
      "apiVersion must specify API group",
    ],
  }),
  name: error({
    description: "A name, host or key with characters or a length that the server refuses.",
    details:
      "Most names are DNS names in lower case. A Service's must also start with a letter, a port's has at most 15 characters, and a CronJob's at most 52.",
    source: `${DOCS}/concepts/overview/working-with-objects/names/`,
    cures: [
      'must be `spec.version+"."+spec.group`',
      "a lowercase RFC 1123",
      "a DNS-1123 … must consist of",
      "a DNS-1035 label must consist of",
      "a wildcard DNS-1123 subdomain must",
      "must not contain dots",
      "must be no more than … characters",
      "must contain only alpha-numeric characters",
      "must not contain consecutive hyphens",
      "must not begin or end with a hyphen",
      "a valid config key must consist of",
      "a valid environment variable name must",
      "a valid HTTP header must",
      "must be a DNS name, not an IP address",
      "should be a domain with at least",
      "must be a domain-prefixed path",
      'must be spec.names.plural+"."+spec.group',
      "may not contain '",
      "may not be '.",
      "name is neither a standard finalizer name",
      "must not have leading or trailing whitespace",
      "prefix are reserved for system use only",
      "must have at most 253 characters and match regex",
      "must be valid format",
      "is not a valid CEL identifier",
      "must be a valid CEL identifier",
    ],
  }),
  label: error({
    description: "A label's key or value, or an annotation's key, that the server refuses.",
    details:
      "A label's value has at most 63 characters and no spaces, slashes, colons or plus signs. Put any other text in an annotation.",
    source: `${DOCS}/concepts/overview/working-with-objects/labels/#syntax-and-character-set`,
    cures: [
      "name part must be no more than 63 characters",
      "a valid label must be an empty string or consist of",
      "name part must",
      "prefix part a lowercase RFC 1123",
      "prefix part must",
      "a qualified name must consist of",
      "labels: Invalid value: … must be no more than 63 characters",
    ],
  }),
  range: error({
    description: "A number or percentage outside its range.",
    cures: [
      "must be a 32bit integer",
      "must be a positive value",
      "may have matchingPrecedence 1",
      "must be greater than",
      "must be between",
      "must be in the range",
      "must be less than",
      "must be non-negative",
      "must be positive",
      "must be 1",
      "must not be greater than",
      "a valid percent string must be",
      "may not specify a duration",
      "must be ordered",
      "error parsing succeededIndexes",
      "must not be 0 for the In operator",
      "maximum allowed value of a user defined priority",
      "the timeout value must be between",
    ],
  }),
  choice: error({
    description: "A value that is not one of a field's choices, where the schema does not list them.",
    details:
      "A choice in the wrong case has a safe fix. `invalid-value/choice` reports the choices that the schema lists.",
    cures: [
      "Unsupported value: … supported values:",
      "must be 'Exists' when scope",
      "not a valid selector operator",
      "field label not supported",
      "error converting fieldPath",
      "must be one of",
      "must include at least one of",
      "only divisor's values",
      "must be a valid seccomp profile",
      "invalid AppArmor profile name",
      "must be a standard limit type",
      "must be either Utilization, Value, or AverageValue",
      "not a valid field selector key",
      "pod-security.kubernetes.io/…: Invalid value",
    ],
  }),
  size: error({
    description: "A list, a text or an object that is larger than the server allows.",
    details:
      "A ConfigMap or Secret holds at most 1 MiB, and an object's annotations at most 256 KiB. `kubectl apply` copies the whole object into an annotation, so apply a large one with `--server-side`.",
    cures: [
      ": Too long",
      ": Too many:",
      "must not have more than",
      "may not specify more than two policyTypes",
      "Request entity too large",
    ],
  }),
  path: error({
    description: "A path that must be relative or absolute and is not, or that holds `..`.",
    cures: [
      "must start with slash",
      "is an invalid path",
      "segment[…] may not be empty",
      "must be a relative path",
      "must not contain '..'",
      "must not start with '..'",
      "can not contain backsteps",
      "should be a json path under",
      "must be a simple json path",
      "nfs.path: Invalid value: … must be an absolute path",
      "must start with a '/'",
    ],
  }),
  address: error({
    description: "An IP address, a CIDR range or a URL that the server cannot use.",
    cures: [
      "not a valid CIDR",
      "must be valid IP address",
      "must be a valid IPv6 address",
      "must be a valid IPv4 address",
      "must be a valid IP",
      "must be a valid CIDR",
      "invalid CIDR address",
      "must be a strict subset of `cidr`",
      "may not be in the loopback range",
      "may not be in the link-local",
      "may not be unspecified",
      "must be a list of IP ranges",
      "'https' is the only allowed URL scheme",
      "permitted in the URL",
      "must be an IPv4 address",
    ],
  }),
  duplicate: error({
    description: "Two entries of a list that must differ, such as containers or ports with one name.",
    cures: [
      "Duplicate value",
      "must be unique",
      "conflicting duplicate paths",
      "must contain unique version names",
      "duplicate of key present in binaryData",
      "duplicate version",
      "must not already exist",
    ],
  }),
  conflict: error({
    description: "Fields that exclude each other, or a field that is not allowed where it stands.",
    details:
      "Examples are a probe with two handlers, `value` beside `valueFrom`, and `nodePort` in a ClusterIP Service. `rollingUpdate` under another strategy has an unsafe fix, which removes it.",
    cures: [
      "Required value: exactly one of",
      "requires indexed completion mode",
      "must be no value when",
      "can only use volume source type",
      "can not be specified simultaneously",
      "specifying both",
      "must not be set for",
      "Forbidden: must not be specified",
      ": Forbidden:",
      "may not be specified when",
      "may not be set",
      "may not have more than one field",
      "mutually exclusive",
      "may only be set",
      "can only be set",
      "cannot be both set",
      "cannot set both",
      "cannot set `allowPrivilegeEscalation` to false",
      "must match `",
      "may not be 0 when",
      "cannot be 0 when",
      "only allowed for updateStrategy",
      "value must be empty when",
      "effect must be 'NoExecute'",
      "is present, must not specify other",
      "cannot both be enabled",
      "cannot apply to",
      "conflicting scopes",
      "`hostUsers` must be false",
      "hostNetwork must be true if",
      "must not contain both Deny and Warn",
      "cannot set both port name & port number",
      "when multiple IP families are specified",
      "must set spec.nodeName if mirror pod annotation is set",
      "unsupported scope applied to resource",
    ],
  }),
  reference: error({
    description: "A name that refers to nothing in the same object, such as a mount without its volume.",
    details: "A StatefulSet's claim templates count as volumes. If one name is very close, the unsafe fix takes it.",
    source: `${DOCS}/concepts/storage/volumes/`,
    cures: [
      "name: Not found:",
      "]: Not found:",
      "container not found",
      "must be one of the names in pod.spec.resourceClaims",
      "must be one of the container or initContainer names",
    ],
  }),
  selector: error({
    description: "A workload's selector is missing, or does not match the labels of its pod template.",
    details:
      "Either side may be the wrong one, so a mismatch has no fix. The unsafe fix for a missing selector copies the template's labels.",
    source: `${DOCS}/concepts/workloads/controllers/deployment/#selector`,
    cures: ["`selector` does not match template `labels`", "empty selector is", "`selector` not auto-generated"],
  }),
  resources: error({
    description: "A request above its limit, or a resource that the server does not know.",
    details:
      "GPUs, other extended resources and huge pages need a limit that equals the request. The values of a LimitRange must be in order.",
    source: `${DOCS}/concepts/configuration/manage-resources-containers/`,
    cures: [
      "ratio … is less than 1",
      "ratio … is greater than",
      "must be less than or equal to … limit",
      "must be equal to … limit",
      "Limit must be set for non overcommitable resources",
      "must be a standard resource",
      "must be an integer",
      "HugePages require cpu or memory",
      "is not positive integer multiple of",
      "value … is greater than … value",
      "aggregate container requests",
    ],
  }),
  "restart-policy": error({
    description: "A pod template's `restartPolicy` does not suit its controller.",
    details:
      "A Job needs `OnFailure` or `Never`, and the unsafe fix sets `OnFailure`. Other controllers need `Always`.",
    source: `${DOCS}/concepts/workloads/controllers/job/#pod-template`,
    cures: [
      "restartPolicy: Required value",
      'restartPolicy: Unsupported value: … supported values: "Always"',
      'restartPolicy: Unsupported value: "Always": supported values: "OnFailure", "Never"',
      'only "Never" is supported when podFailurePolicy',
    ],
  }),
  base64: error({
    description: "A value that must be base64 and is not, such as plain text under a Secret's `data`.",
    details:
      "The unsafe fix moves plain text to `stringData`, with its comment. It is unsafe because the text may be damaged base64. The value appears in no message.",
    source: `${DOCS}/concepts/configuration/secret/#restriction-names-data`,
    cures: ["illegal base64 data at input byte", "illegal base64 data", "PEM block type must be CERTIFICATE REQUEST"],
  }),
  "secret-type": error({
    description: "A Secret lacks what its `type` requires, such as `tls.key`.",
    source: `${DOCS}/concepts/configuration/secret/#secret-types`,
    cures: [
      "data[…]: Required value",
      "<secret contents redacted>",
      "annotations[kubernetes.io/service-account.name]: Required value",
    ],
  }),
  schedule: error({
    description: "A CronJob's schedule or time zone cannot be read.",
    details: "A schedule has five fields, with no seconds and no year. Sunday is 0, not 7.",
    source: `${DOCS}/concepts/workloads/controllers/cron-jobs/#schedule-syntax`,
    cures: ["spec.schedule: Invalid value", "spec.timeZone: Invalid value"],
  }),
  "ingress-path": error({
    description: "An Ingress path that does not start with `/`, or a `Prefix` or `Exact` path that holds `//` or `..`.",
    details: "Adding the slash to a plain path is a safe fix.",
    source: `${DOCS}/concepts/services-networking/ingress/#path-types`,
    cures: ["http.paths[…].path: Invalid value"],
  }),
  definition: error({
    description: "A CustomResourceDefinition that the server refuses, most often for a schema that is not structural.",
    details:
      "Every field of the schema needs a type, some keywords of JSON Schema are not supported, and exactly one version is stored.",
    source: `${DOCS}/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#specifying-a-structural-schema`,
    cures: [
      "openAPIV3Schema…: Unsupported value",
      "openAPIV3Schema…: Required value",
      "openAPIV3Schema…: Invalid value",
      "openAPIV3Schema…: Forbidden:",
      "boolean or JSON schema expected",
      "must have exactly one version marked as storage version",
      "protected groups must have approval annotation",
      "cannot set to true, set x-kubernetes-preserve-unknown-fields",
    ],
  }),
  expression: error({
    description: "A CEL expression of a policy, a webhook or a CRD that does not compile.",
    details:
      "It finds open strings and brackets, operators that CEL lacks, and variables that do not exist, such as `params` in a policy without `paramKind`. Only the server checks types and functions.",
    source: `${DOCS}/reference/using-api/cel/`,
    cures: [": Invalid value: … compilation failed: ERROR: <input>"],
  }),
  immutable: error({
    description: "A field that differs from the live object's and cannot be changed.",
    details: `The server refuses to update some fields: a workload's selector, a Job's template, most of a StatefulSet's or a claim's spec, a Service's \`clusterIP\` and a binding's \`roleRef\`. Either restore the live value, or delete the object and create it again. \`kubectl delete --cascade=orphan\` leaves a workload's pods running.

The files alone do not show this. Give manifix the output of \`kubectl get -o yaml\` with \`--live\`, and it compares selectors and other plain fields.`,
    source: `${DOCS}/concepts/workloads/controllers/deployment/#label-selector-updates`,
    cures: [
      "Invalid value: … field is immutable",
      "Forbidden: field is immutable",
      "field is immutable",
      "is immutable after creation",
      "Forbidden: updates to … are forbidden",
      "Forbidden: pod updates may not change fields",
      "cannot change roleRef",
      "may not change once set",
      "Forbidden: may not be changed in an update",
    ],
  }),
  "duplicate-env": {
    description: "A container sets one environment variable twice.",
    details:
      "The last value wins. A plain `kubectl apply` takes the object, and server-side apply, which Helm 4 and Flux use, refuses it. The unsafe fix removes the earlier entry, unless a `$(NAME)` may refer to it.",
    source: `${DOCS}/reference/using-api/server-side-apply/#merge-strategy`,
    severity: "warning",
    cures: ["duplicate entries for key", "hides previous definition of", "doesn't match $setElementOrder list"],
  },
  "root-user": {
    description: "A container must not run as root, and has `runAsUser: 0`.",
    details: "The API server accepts it, and the pod then stays in `CreateContainerConfigError`.",
    source: `${DOCS}/tasks/configure-pod-container/security-context/`,
    severity: "warning",
    cures: ["container's runAsUser breaks non-root policy"],
  },
  "regex-path": {
    description: "A regular expression in a `Prefix` or `Exact` path of an Ingress for ingress-nginx.",
    details:
      "The API server accepts it, and the admission webhook of ingress-nginx 1.12 and later refuses it. The unsafe fix sets `pathType: ImplementationSpecific`.",
    source:
      "https://kubernetes.github.io/ingress-nginx/user-guide/nginx-configuration/configmap/#strict-validate-path-type",
    severity: "warning",
    cures: ["cannot be used with pathType"],
  },
  "node-port": {
    description: "A `nodePort` outside the default range of 30000 to 32767.",
    details:
      "This is a note, because a cluster's administrator can change the range. A number that is no port at all is a warning.",
    source: `${DOCS}/concepts/services-networking/service/#type-nodeport`,
    severity: "note",
    cures: ["provided port is not in the valid range"],
  },
} satisfies Record<string, Check>;

export type CheckName = keyof typeof checks;
