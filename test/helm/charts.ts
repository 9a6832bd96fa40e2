// Generates old charts from the features that Helm's documentation lists for templates, values and subcharts.
import { gzipSync } from "node:zlib";
import fc from "fast-check";

const one = (...choices) => fc.constantFrom(...choices);

const VERSIONS = {
  Ingress: ["extensions/v1beta1", "networking.k8s.io/v1beta1", "networking.k8s.io/v1"],
  Deployment: ["extensions/v1beta1", "apps/v1beta2", "apps/v1"],
  DaemonSet: ["extensions/v1beta1", "apps/v1beta2", "apps/v1"],
  PodDisruptionBudget: ["policy/v1beta1", "policy/v1beta1", "policy/v1"],
  Role: ["rbac.authorization.k8s.io/v1alpha1", "rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1"],
};

/** For `helm template --api-versions`, which then answers as a cluster does about the served kinds. */
export const SERVED = Object.entries(VERSIONS).map(([kind, versions]) => `${versions[2]}/${kind}`);

const KUBE = ".Capabilities.KubeVersion";
const TESTS = [
  `semverCompare ">=1.14-0" ${KUBE}.GitVersion`,
  `semverCompare ">=1.19" ${KUBE}.Version`,
  `not (semverCompare "<1.16" (default ${KUBE}.Version .Values.kubeVersion))`,
  `semverCompare "1.9 - 1.21 || ^1.40" ${KUBE}.Version`,
  `ge (int (trimSuffix "+" ${KUBE}.Minor)) 14`,
  `.Capabilities.APIVersions.Has "NEW/KIND"`,
  `and .Values.flag (.Capabilities.APIVersions.Has "NEW")`,
  ".Values.flag",
  ".Release.IsInstall",
];

const object = fc.record({
  kind: one(...Object.keys(VERSIONS), "Ingress", "Deployment"),
  age: one(0, 1),
  version: one(
    ...["literal", "literal", "literal", "branches", "inline", "helper", "branching helper", "shared helper"],
    ...["variable", "reassigned", "value", "default", "global", "tpl", "printf", "dict", "two helpers", "library"],
    ...["parent's helper", "file"],
  ),
  test: one(...TESTS),
  toNewest: fc.boolean(),
  labels: one("literal", "include", "template", "toYaml", "with", "range", "conditional", "variable", "library"),
  port: one("8080", "{{ $.Values.port }}", "{{ $.Values.port | quote }}", '{{ include "ID.port" $ }}', "{{ $port }}"),
  body: one("plain", "plain", "loop", "from values", "from helper", "inline block", "unquoted"),
  wrap: one("none", "none", "if", "with", "range", "define", "define above", "comment", "two documents"),
  computedKind: one(false, false, true),
  asksAgain: one(false, false, false, true),
});

export const chart = fc.record({
  objects: fc.array(object, { minLength: 1, maxLength: 3 }),
  layout: one("alone", "alone", "subchart", "aliases"),
  library: one("folder", "packed", "file://", "beside"),
  parentSets: fc.boolean(),
  crlf: one(false, false, false, true),
});

/** The files of a chart and of what stands beside it, and other values to render it with. The chart's folder is `id`. */
export function filesOf({ objects, layout, library, parentSets, crlf }, id: string) {
  const values = {
    flag: false,
    enabled: true,
    port: 8080,
    threads: 4,
    hosts: ["a.example", "b.example"],
    labels: { tier: "web" },
    backend: { serviceName: "fallback", servicePort: 81 },
    strategy: { type: "Recreate" },
    global: {},
  };
  const parentValues = {};
  const helpers = [
    define("ID.labels", "app: ID\nrelease: {{ .Release.Name }}"),
    define("ID.port", "{{ .Values.port }}"),
  ];
  const [shadowed, libraryHelpers, parentHelpers] = [[], [define("ID.lib.labels", "app: ID")], []];
  const own = {};

  for (const [index, each] of objects.entries()) {
    const [oldest, older, newest] = VERSIONS[each.kind];
    const old = each.age ? older : oldest;
    const [taken, other] = [each.toNewest && /Role|Budget/.test(each.kind) ? newest : older, oldest];
    const test = each.test.replace("NEW", newest).replace("KIND", each.kind);
    const [name, key] = [`ID.api${index}`, `api${index}`];
    const viaHelper = (list, body, helper = name) => {
      list.push(define(helper, body));
      return `apiVersion: {{ include "${helper}" $ }}`;
    };
    const viaValue = (expression, value = old) => {
      values[key] = value;
      if (parentSets && value === old) parentValues[key] = older;
      return `apiVersion: {{ ${expression} }}`;
    };
    const rooted = test.replace(/(?<![\w$)])\.(?=[A-Z])/g, "$.");
    const version = {
      literal: () => `apiVersion: ${old}`,
      branches: () => `{{- if ${rooted} }}\napiVersion: ${taken}\n{{- else }}\napiVersion: ${other}\n{{- end }}`,
      inline: () => `apiVersion: {{ if ${rooted} }}${taken}{{ else }}${other}{{ end }}`,
      helper: () => viaHelper(helpers, old),
      "branching helper": () =>
        viaHelper(helpers, `{{- if ${test} -}}\n{{- print "${taken}" -}}\n{{- else -}}\n${other}\n{{- end -}}`),
      "shared helper": () =>
        helpers.join().includes("ID.shared") || oldest !== "extensions/v1beta1"
          ? `apiVersion: ${oldest === "extensions/v1beta1" ? '{{ include "ID.shared" $ }}' : old}`
          : viaHelper(helpers, oldest, "ID.shared"),
      variable: () => `{{- $api := ternary "${taken}" "${other}" (${rooted}) }}\napiVersion: {{ $api }}`,
      reassigned: () =>
        `{{- $api := "${other}" }}{{ if ${rooted} }}{{ $api = "${taken}" }}{{ end }}\napiVersion: {{ $api | quote }}`,
      value: () => viaValue(`$.Values.${key}`),
      default: () => viaValue(`$.Values.${key} | default "${old}"`, each.age ? "" : old),
      global: () => {
        values.global[key] = old;
        return `apiVersion: {{ $.Values.global.${key} }}`;
      },
      tpl: () => viaValue(`tpl $.Values.${key} $`, `{{ "${old}" }}`),
      printf: () => `apiVersion: {{ printf "%s/%s" "${old.split("/")[0]}" "${old.split("/")[1]}" }}`,
      dict: () => `apiVersion: {{ get (dict "a" "${old}" "b" "${oldest}") (ternary "a" "b" $.Values.flag) }}`,
      "two helpers": () => viaHelper(shadowed, oldest) && viaHelper(helpers, older),
      library: () => viaHelper(libraryHelpers, old),
      "parent's helper": () => viaHelper(parentHelpers, older) && viaHelper(helpers, oldest),
      file: () => {
        own[`files/${key}`] = old;
        return `apiVersion: {{ $.Files.Get "files/${key}" }}`;
      },
    }[each.version]();
    const kind =
      each.computedKind && each.kind === "Role"
        ? "{{ if $.Values.flag }}Cluster{{ end }}Role"
        : each.computedKind && each.kind === "DaemonSet"
          ? '{{ ternary "Deployment" "DaemonSet" $.Values.flag }}'
          : each.kind;
    const again = each.asksAgain && /\{\{ (include[^}]*)\}\}/.exec(version)?.[1];
    const annotations = again ? `  annotations:\n    old: {{ contains "beta" (${again}) | quote }}\n` : "";
    const text = `{{- $port := $.Values.port }}\n{{- $app := "ID" }}\n${version}\nkind: ${kind}\nmetadata:\n  name: ID-${index}\n${annotations}${bodyOf(each, helpers, index)}`;
    own[`templates/object${index}.yaml`] = wrapped(text, each.wrap, `ID.object${index}`, helpers);
  }

  own["templates/_a.tpl"] = helpers.join("");
  own["templates/_b.tpl"] = shadowed.join("");
  own["values.yaml"] = `${JSON.stringify(values, undefined, 2)}\n`;
  const lib = { "Chart.yaml": `${metadata("ID-lib")}type: library\n`, "templates/_lib.tpl": libraryHelpers.join("") };
  const folder = layout === "alone" ? "ID" : "ID/charts/inner";
  const repository = {
    "file://": `file://${layout === "alone" ? "" : "../../"}../ID-lib`,
    beside: "oci://registry.example",
  }[library];
  own["Chart.yaml"] =
    `${metadata(layout === "alone" ? "ID" : "inner")}dependencies:\n  - {name: ID-lib, version: 1.x.x, repository: "${repository ?? ""}"}\n`;
  const names = layout === "aliases" ? ["east", "west"] : ["inner"];
  const parent = {
    "Chart.yaml": `${metadata("ID")}dependencies:\n${names.map((alias) => `  - {name: inner, version: 1.0.0, alias: ${alias}}\n`).join("")}`,
    "values.yaml": `${JSON.stringify({ [names[0]]: parentValues }, undefined, 2)}\n`,
    "templates/_parent.tpl": parentHelpers.join(""),
  };
  const finish = (files, prefix) =>
    Object.entries(files).map(([path, text]) => {
      const named = text.replaceAll("ID", id);
      return [
        `${prefix}/${path}`.replaceAll("ID", id),
        crlf && path.endsWith(".yaml") ? named.replaceAll("\n", "\r\n") : named,
      ];
    });
  const libraryFiles =
    library === "packed"
      ? [[`${folder}/charts/ID-lib-1.0.0.tgz`.replaceAll("ID", id), pack(Object.fromEntries(finish(lib, "ID-lib")))]]
      : finish(lib, repository ? "ID-lib" : `${folder}/charts/ID-lib`);
  const changed = {
    flag: true,
    port: "web",
    threads: "many",
    labels: { tier: "api", team: "a" },
    hosts: ["c.example"],
  };
  return {
    files: Object.fromEntries([
      ...finish(own, folder),
      ...libraryFiles,
      ...(layout === "alone" ? [] : finish(parent, "ID")),
    ]),
    /** Where `helm dependency build` would put the library that stands beside the chart. */
    libraryTarget: repository && `${folder}/charts/ID-lib`.replaceAll("ID", id),
    otherValues: layout === "alone" ? changed : Object.fromEntries(names.map((name) => [name, changed])),
  };
}

function bodyOf({ kind, labels, port, body }, helpers, index) {
  if (kind === "Role") return "rules: []\n";
  const labelsAt = (column) => {
    const lines = {
      literal: "app: ID",
      include: `{{- include "ID.labels" $ | nindent ${column} }}`,
      template: 'app: ID\nport: "p{{ template "ID.port" $ }}"',
      toYaml: `app: ID\n<{{ toYaml $.Values.labels | indent ${column} }}`,
      with: `app: ID\n{{- with $.Values.labels }}\n{{- toYaml . | nindent ${column} }}\n{{- end }}`,
      range: "app: ID\n{{- range $key, $value := $.Values.labels }}\n{{ $key }}: {{ $value | quote }}\n{{- end }}",
      conditional: "app: ID\n{{- if $.Values.flag }}\ncanary: sure\n{{- end }}",
      variable: '{{- $app = printf "%s-pod" $app }}\napp: {{ $app }}',
      library: `{{- include "ID.lib.labels" $ | nindent ${column} }}`,
    }[labels];
    return `${lines.replace(/^/gm, " ".repeat(column)).replace(/^ *</gm, "")}\n`;
  };
  if (kind === "PodDisruptionBudget") return `spec:\n  minAvailable: 1\n  selector:\n    matchLabels:\n${labelsAt(6)}`;
  if (kind === "Ingress") {
    const backend = `serviceName: web\nservicePort: ${port}`;
    const rule = (host) =>
      `    - host: ${host}\n      http:\n        paths:\n          - backend:\n${backend.replace(/^/gm, " ".repeat(14))}\n`;
    if (body === "from values") return "spec:\n  backend:\n    {{- toYaml $.Values.backend | nindent 4 }}\n";
    if (body === "loop") return `spec:\n  rules:\n  {{- range $.Values.hosts }}\n${rule("{{ . }}")}  {{- end }}\n`;
    if (body !== "from helper") return `spec:\n  rules:\n${rule("a.example")}`;
    helpers.push(define(`ID.backend${index}`, "backend:\n  serviceName: web\n  servicePort: 80"));
    return `spec:\n  {{- include "ID.backend${index}" $ | nindent 2 }}\n  rules:\n${rule("a.example")}`;
  }
  if (body === "from helper") helpers.push(define(`ID.history${index}`, "revisionHistoryLimit: 3"));
  const head = {
    "from values": kind === "Deployment" ? "  strategy:\n{{ toYaml $.Values.strategy | indent 4 }}\n" : "",
    "from helper": `  {{- include "ID.history${index}" $ | nindent 2 }}\n`,
  };
  const tail = {
    loop: "          args:\n          {{- range $.Values.hosts }}\n            - {{ . }}\n          {{- end }}\n",
    "inline block": '          args: ["serve"{{ if $.Values.flag }}, "-v"{{ end }}]\n',
    unquoted: "          env:\n            - name: THREADS\n              value: {{ $.Values.threads }}\n",
  };
  return `spec:\n${head[body] ?? ""}  template:\n    metadata:\n      labels:\n${labelsAt(8)}    spec:\n      containers:\n        - name: web\n          image: registry.example/web:1\n${tail[body] ?? ""}`;
}

function wrapped(text, wrap, name, helpers) {
  const account = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: ID\n";
  if (wrap === "define") helpers.push(`{{- define "${name}" }}\n${text}{{- end }}\n`);
  return {
    none: text,
    if: `{{- if .Values.enabled }}\n${text}{{- end }}\n`,
    with: `{{- with .Values.labels }}\n${text}{{- end }}\n`,
    range: `{{- range .Values.hosts }}\n---\n${text}{{- end }}\n`,
    define: `{{ include "${name}" . }}\n`,
    "define above": `{{- define "${name}" }}\nspec: none\n{{- end }}\n${text}`,
    comment: `{{/*\nkind: Note\n---\napiVersion: none\n*/}}\n${text}`,
    "two documents": `{{- if .Values.enabled }}\n${account}---\n${text}{{- end }}\n`,
  }[wrap];
}

const define = (name, body) => `{{- define "${name}" -}}\n${body}\n{{- end -}}\n`;
const metadata = (name) => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;

/** A `.tgz`, as `helm package` writes it. */
export function pack(files: Record<string, string>): Buffer {
  const blocks = Object.entries(files).flatMap(([name, text]) => {
    const header = Buffer.alloc(512);
    const size = Buffer.byteLength(text);
    const fields = {
      0: name,
      100: "0000644",
      124: size.toString(8).padStart(11, "0"),
      148: " ".repeat(8),
      156: "0",
      257: "ustar\x0000",
    };
    for (const [offset, field] of Object.entries(fields)) header.write(field, Number(offset));
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte, 0)
        .toString(8)
        .padStart(6, "0")}\0`,
      148,
    );
    return [header, Buffer.from(text), Buffer.alloc(-size & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
