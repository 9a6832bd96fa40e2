// Seeded Kustomize trees, drawn from every field and built-in plugin that Kustomize's reference lists.
import { stringify } from "yaml";

/** Mulberry32. */
function randomFrom(seed: number) {
  let state = Math.imul(seed, 2654435761);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  return { chance: (odds) => next() < odds, pick: (...items) => items[Math.floor(next() * items.length)] };
}

const yaml = (value) => stringify(value, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 });
const ANNOTATED = { "example.com/owner": "shop" };
const POD = "spec.template.spec";

function manifests({ chance, pick }) {
  const version = (...old) => (chance(0.75) ? pick(...old.slice(1)) : old[0]);
  const object = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });
  const pod = (name) => ({
    metadata: { labels: { app: name } },
    spec: {
      ...pick({}, { serviceAccount: "robot" }, { serviceAccountName: "robot" }),
      ...(chance(0.3) && { priorityClassName: "urgent" }),
      ...(chance(0.2) && { nodeSelector: { "beta.kubernetes.io/os": "linux" } }),
      ...(chance(0.2) && {
        affinity: {
          podAntiAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: [
              { labelSelector: { matchLabels: { app: name } }, topologyKey: "zone" },
            ],
          },
        },
      }),
      containers: [
        {
          name: "main",
          image: pick("example.com/shop:1", "example.com/shop:1", "k8s.gcr.io/pause:3.1"),
          args: ["--peer=$(PEER)", pick("-v", "cost: $$5")],
          env: [{ name: "PEER_NAME", value: pick("$(PEER)", "none", "http://$(PEER):80") }],
          envFrom: [{ configMapRef: { name: "settings" } }],
          ports: [{ containerPort: 8080 }],
        },
      ],
    },
  });
  const workload = (kind, name, ...old) => {
    const apiVersion = version("apps/v1", ...old);
    const selector = (!apiVersion.endsWith("v1beta1") || chance(0.5)) && { selector: { matchLabels: { app: name } } };
    const made = object(apiVersion, kind, name, { spec: { ...selector, template: pod(name) } });
    if (kind === "StatefulSet") made.spec.serviceName = "web";
    if (kind === "StatefulSet" && chance(0.5)) {
      const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
      made.spec.volumeClaimTemplates = [{ metadata: { name: "data" }, spec }];
    }
    if (chance(0.5)) made.metadata.labels = { app: name };
    if (chance(0.3)) made.metadata.annotations = ANNOTATED;
    return made;
  };
  const ingressVersion = version("networking.k8s.io/v1", "extensions/v1beta1", "networking.k8s.io/v1beta1");
  const isNew = ingressVersion.endsWith("/v1");
  const backend = () =>
    isNew
      ? { service: { name: "web", port: { number: 80 } } }
      : { serviceName: "web", servicePort: pick(80, 80, "http") };
  const rules = [
    {
      host: "shop.example",
      http: { paths: [{ path: "/", ...(isNew && { pathType: "Prefix" }), backend: backend() }] },
    },
  ];
  const rbac = () => `rbac.authorization.k8s.io/${version("v1", "v1beta1")}`;
  const cronPod = pod("sweep");
  cronPod.spec.restartPolicy = "Never";

  const always = [
    workload("Deployment", "web", "extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"),
    object("v1", "Service", "web", { spec: { selector: { app: "web" }, ports: [{ name: "http", port: 80 }] } }),
    object(ingressVersion, "Ingress", "shop", {
      spec: { ...(chance(0.3) && { [isNew ? "defaultBackend" : "backend"]: backend() }), rules },
    }),
  ];
  const sometimes = [
    workload("Deployment", "worker", "extensions/v1beta1", "apps/v1beta1"),
    workload("DaemonSet", "agent", "extensions/v1beta1"),
    workload("StatefulSet", "store", "apps/v1beta1", "apps/v1beta2"),
    object("v1", "ServiceAccount", "robot", {}),
    object(`scheduling.k8s.io/${version("v1", "v1beta1")}`, "PriorityClass", "urgent", { value: 10 }),
    object(version("batch/v1", "batch/v1beta1"), "CronJob", "sweep", {
      spec: { schedule: "0 * * * *", jobTemplate: { spec: { template: cronPod } } },
    }),
    object(version("policy/v1", "policy/v1beta1"), "PodDisruptionBudget", "web", {
      spec: { minAvailable: 1, selector: { matchLabels: { app: "web" } } },
    }),
    object(version("networking.k8s.io/v1", "extensions/v1beta1"), "NetworkPolicy", "web", {
      spec: { podSelector: { matchLabels: { app: "web" } } },
    }),
    object("autoscaling/v2beta1", "HorizontalPodAutoscaler", "web", {
      spec: {
        scaleTargetRef: { apiVersion: always[0].apiVersion, kind: "Deployment", name: "web" },
        maxReplicas: 3,
        metrics: [{ type: "Resource", resource: { name: "cpu", targetAverageUtilization: 50 } }],
      },
    }),
    object(rbac(), "Role", "reader", { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] }),
    object(rbac(), "RoleBinding", "reader", {
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: "reader" },
      subjects: [{ kind: "ServiceAccount", name: pick("robot", "default") }],
    }),
    object("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "carts.example.com", {
      spec: {
        group: "example.com",
        version: "v1",
        scope: "Namespaced",
        names: { kind: "Cart", plural: "carts" },
        validation: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object" } } } },
      },
    }),
    object("admissionregistration.k8s.io/v1beta1", "ValidatingWebhookConfiguration", "guard", {
      webhooks: [
        {
          name: "guard.example.com",
          sideEffects: "None",
          clientConfig: { service: { name: "web", namespace: "default" } },
        },
      ],
    }),
  ];
  return [...always, ...sometimes.filter(() => chance(0.25))];
}

/** Dotted paths to fields of an object, each with another value for it. Those marked `new` may not exist yet. */
function fieldsOf({ apiVersion, kind }) {
  const isNew = apiVersion.endsWith("/v1");
  const path = "spec.rules.0.http.paths.0";
  const own = {
    Ingress: [
      ["spec.rules.0.host", "www.example"],
      [`${path}.path`, "/shop"],
      [`${path}.backend.${isNew ? "service.name" : "serviceName"}`, "canary"],
      [`${path}.backend.${isNew ? "service.port.number" : "servicePort"}`, 81],
    ],
    HorizontalPodAutoscaler: [["spec.metrics.0.resource.targetAverageUtilization", 70]],
    CustomResourceDefinition: [["spec.validation.openAPIV3Schema.properties.spec.description", "wanted", "new"]],
    ValidatingWebhookConfiguration: [["webhooks.0.failurePolicy", "Fail", "new"]],
    CronJob: [["spec.schedule", "5 * * * *"]],
  }[kind];
  const workload = /^(Deployment|DaemonSet|StatefulSet)$/.test(kind) && [
    [`${POD}.containers.0.image`, "example.com/shop:2"],
    [`${POD}.containers.0.env.0.value`, "other"],
    ["spec.template.metadata.labels.app", "other"],
    ["spec.template.metadata.labels.track", "stable", "new"],
    [`${POD}.serviceAccountName`, "robot", "new"],
    [`${POD}.serviceAccount`, "robot", "new"],
    ["spec.revisionHistoryLimit", 4, "new"],
    ["spec.minReadySeconds", 5, "new"],
  ];
  return [...(own || workload || []), ["metadata.labels", { tier: "paid" }, "new"]];
}

/** The files of a tree, the folders that build, and those of them that nothing includes. */
export function generateTree(seed: number) {
  const random = randomFrom(seed);
  const { chance, pick } = random;
  const files: Record<string, string> = {};
  const objects = manifests(random);
  const anyObject = () => (chance(0.5) ? pick(objects[0], objects[2]) : pick(...objects));
  let count = 0;
  let hasVars = false;

  function layer(folder: string, fields, size: number) {
    const write = (text, ending = "yaml") => {
      const name = `part-${++count}.${ending}`;
      files[`${folder}/${name}`] = typeof text === "string" ? text : yaml(text);
      return name;
    };
    const add = (key, item) => Object.assign(fields, { [key]: [...(fields[key] ?? []), item] });
    const plugin = (kind, rest, key = "transformers") => {
      const config = { apiVersion: "builtin", kind, metadata: { name: `step-${++count}` }, ...rest };
      if (chance(0.8)) return add(key, chance(0.5) ? write(config) : yaml(config));
      if ("path" in rest || "paths" in rest) return add(key, write(config));
      files[`${folder}/plugins-${count}/plugin.yaml`] = yaml(config);
      files[`${folder}/plugins-${count}/kustomization.yaml`] = "resources: [plugin.yaml]\n";
      return add(key, `plugins-${count}`);
    };
    const typeOf = ({ apiVersion, kind }) => {
      const [version, group] = apiVersion.split("/").reverse();
      return { kind, ...pick({}, { group, version }, { group }, { version }) };
    };
    const targetOf = (object) => ({ ...typeOf(object), name: object.metadata.name });
    const looseTarget = (object) =>
      pick(
        targetOf(object),
        targetOf(object),
        typeOf(object),
        { ...typeOf(object), labelSelector: "app=web" },
        { ...typeOf(object), name: `${object.metadata.name[0]}.*` },
      );
    const specOf = (object, path, create?) => ({
      ...typeOf(object),
      path: path.replace(/\.\d+/g, "").replaceAll(".", "/"),
      create,
    });
    const textField = (object) =>
      pick(...fieldsOf(object).filter(([, value]) => typeof value === "string"), [
        "metadata.annotations.note",
        "",
        "new",
      ]);

    const mergePatch = (object) => {
      const { apiVersion, kind } = object;
      const container = { name: "main", image: "example.com/shop:3" };
      const backend = apiVersion.endsWith("/v1")
        ? { defaultBackend: { service: { name: "web", port: { number: 81 } } } }
        : { backend: { serviceName: "web", servicePort: 81 } };
      const podPatches = [
        { spec: { containers: [{ ...container, env: [{ name: "MODE", value: "fast" }] }] } },
        { spec: { containers: [container, { name: "side", image: "example.com/side:1" }] } },
        { spec: { containers: [container, ...(apiVersion === "apps/v1" ? [{ $patch: "replace" }] : [])] } },
        {
          spec: pick(
            { serviceAccount: "robot" },
            { serviceAccountName: "robot" },
            { affinity: null },
            { nodeSelector: { disk: "ssd" } },
          ),
        },
        { metadata: { labels: { track: "stable" } } },
      ].map((template) => ({ spec: { template } }));
      const own = {
        Deployment: [...podPatches, { spec: { replicas: 3 } }, { spec: { strategy: { type: "Recreate" } } }],
        DaemonSet: [...podPatches, { spec: { updateStrategy: { type: "RollingUpdate" } } }],
        StatefulSet: podPatches,
        Ingress: [
          { spec: backend },
          { spec: { rules: object.spec?.rules?.map((rule) => ({ ...rule, host: "eu.example" })) } },
        ],
        Service: [{ spec: { ports: [{ name: "admin", port: 81 }] } }],
        ValidatingWebhookConfiguration: [{ webhooks: [{ name: "guard.example.com", timeoutSeconds: 5 }] }],
      }[kind];
      const labelled = {
        metadata: pick({ labels: { tier: "paid" } }, { annotations: { "example.com/owner": pick("sales", null) } }),
      };
      const isOptional = objects.indexOf(object) > 2;
      const body = isOptional && chance(0.1) ? { $patch: "delete" } : own && chance(0.85) ? pick(...own) : labelled;
      return { apiVersion, kind, ...body, metadata: { name: object.metadata.name, ...body.metadata } };
    };
    const jsonPatch = (object) => {
      const [field, value, isNew] = pick(...fieldsOf(object));
      const path = `/${field.replaceAll(".", "/")}`;
      const rule = object.spec?.rules?.[0];
      if (rule && chance(0.3))
        return [{ op: "add", path: "/spec/rules/0/http/paths/-", value: { ...rule.http.paths[0], path: "/more" } }];
      if (object.kind === "Service" && chance(0.3))
        return [{ op: "replace", path: "/metadata/name", value: `front-${count}` }];
      const copy = { op: "copy", from: path, path: "/metadata/generateName" };
      return [
        { op: isNew ? "add" : "replace", path, value },
        ...(typeof value === "string" && !value.includes("/") && chance(0.1)
          ? [{ op: "test", path, value }, copy]
          : []),
      ];
    };
    const patchSource = (patch) => (chance(0.5) ? { path: write(patch) } : { patch: yaml(patch) });
    const replacement = () => {
      const object = anyObject();
      const [field, , isNew] = textField(object);
      const ingressField = fieldsOf(objects[2])[2][0];
      const source = pick(
        { kind: "Service", name: "web" },
        { kind: "ConfigMap", name: "settings", fieldPath: "data.SITE" },
        { ...targetOf(objects[2]), fieldPath: ingressField },
      );
      const fieldPath = pick(
        field,
        field.replace(/\.0\./g, ".*."),
        field.replace("containers.0", "containers.[name=main]"),
      );
      const options = isNew ? { create: true } : pick(undefined, undefined, { delimiter: ".", index: 0 });
      const reject = chance(0.15) ? [typeOf(anyObject())] : undefined;
      return { source, targets: [{ select: looseTarget(object), reject, fieldPaths: [fieldPath], options }] };
    };
    const pairs = () => ({ [pick("team", "stage", "tier")]: folder.replace(/\W/g, "") });
    const labelPath = () => pick("spec.template.metadata.labels", "spec.selector.matchLabels", "metadata.labels");
    const image = () => ({
      name: pick("example.com/shop", "k8s.gcr.io/pause"),
      ...pick({ newTag: "9" }, { newName: "mirror.example/shop" }, { digest: `sha256:${"ab".repeat(32)}` }),
    });

    const features = [
      () => Object.assign(fields, { namePrefix: `${folder[0]}${count}-` }),
      () => Object.assign(fields, { nameSuffix: `-${folder[0]}${count}` }),
      () => Object.assign(fields, { namespace: folder.replace(/\W/g, "") }),
      () => Object.assign(fields, { commonLabels: pairs() }),
      () => Object.assign(fields, { commonAnnotations: pairs() }),
      () => add("labels", { pairs: pairs(), ...pick({}, { includeSelectors: true }, { includeTemplates: true }) }),
      () =>
        add("labels", {
          pairs: pairs(),
          fields: [specOf(objects[0], labelPath(), true)],
          includeTemplates: chance(0.3),
        }),
      () => add("patchesStrategicMerge", pick(write, yaml)(mergePatch(anyObject()))),
      () =>
        add(
          "patchesStrategicMerge",
          write([objects[0], objects[2]].map((each) => yaml(mergePatch(each))).join("---\n")),
        ),
      () => add("patches", patchSource(mergePatch(anyObject()))),
      (object) => add("patches", { ...patchSource(mergePatch(object)), target: looseTarget(object) }),
      (object) => add("patches", { ...patchSource(jsonPatch(object)), target: looseTarget(object) }),
      (object) => add("patchesJson6902", { ...patchSource(jsonPatch(object)), target: targetOf(object) }),
      (object) =>
        add("patchesJson6902", { path: write(JSON.stringify(jsonPatch(object)), "json"), target: targetOf(object) }),
      (object) => {
        const patch = yaml({ apiVersion: object.apiVersion, kind: object.kind, metadata: { name: `new-${count}` } });
        add("patches", { patch, target: targetOf(object), options: { allowNameChange: true } });
      },
      () => add(pick("images", "imageTags"), image()),
      () => add("replicas", { name: "web", count: 5 }),
      () => add("replacements", replacement()),
      () => add("replacements", { path: write([replacement(), replacement()]) }),
      () => {
        if (hasVars) return;
        hasVars = true;
        const [object, fieldpath] = pick(
          [objects[1], undefined],
          [objects[2], fieldsOf(objects[2])[2][0].replace(/\.0/g, "[0]")],
          [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } }, pick("data.SITE", undefined)],
        );
        add("vars", {
          name: "PEER",
          objref: { apiVersion: object.apiVersion, kind: object.kind, name: object.metadata.name },
          fieldref: fieldpath && { fieldpath },
        });
      },
      () =>
        add("configMapGenerator", {
          name: "settings",
          behavior: pick("merge", "replace"),
          literals: [`SITE=${folder[0]}site`],
        }),
      () => add("secretGenerator", { name: `key-${++count}`, literals: ["word=open"] }),
      () => Object.assign(fields, { generatorOptions: { disableNameSuffixHash: true, labels: { made: "here" } } }),
      (object) => {
        const field = () => specOf(object, textField(object)[0]);
        const sections = [
          { commonLabels: [specOf(objects[0], labelPath(), true)] },
          { varReference: [field()] },
          { namePrefix: [field()] },
          { namespace: [field()] },
          { nameReference: [{ ...typeOf(objects[1]), fieldSpecs: [field()] }] },
          { nameReference: [{ kind: "ServiceAccount", fieldSpecs: [specOf(objects[0], `${POD}.serviceAccount`)] }] },
        ];
        add("configurations", write(pick(...sections)));
      },
      () => plugin("LabelTransformer", { labels: pairs(), fieldSpecs: [specOf(objects[0], labelPath(), chance(0.6))] }),
      () =>
        plugin("AnnotationsTransformer", {
          annotations: pairs(),
          fieldSpecs: [specOf(anyObject(), "metadata.annotations", true)],
        }),
      (object) =>
        plugin(pick("PrefixSuffixTransformer", "PrefixTransformer"), {
          prefix: "x-",
          fieldSpecs: [specOf(object, pick("metadata.name", textField(object)[0]))],
        }),
      () =>
        plugin("NamespaceTransformer", {
          metadata: { name: `step-${count}`, namespace: "moved" },
          unsetOnly: chance(0.5),
          setRoleBindingSubjects: pick("none", "allServiceAccounts"),
        }),
      () => plugin("ImageTagTransformer", { imageTag: image() }),
      () =>
        plugin("ReplicaCountTransformer", {
          replica: { name: "web", count: 2 },
          fieldSpecs: [specOf(objects[0], "spec.replicas", true)],
        }),
      (object) =>
        plugin("PatchTransformer", {
          ...patchSource(pick(jsonPatch, mergePatch)(object)),
          target: looseTarget(object),
        }),
      (object) => plugin("PatchJson6902Transformer", { jsonOp: yaml(jsonPatch(object)), target: targetOf(object) }),
      (object) =>
        plugin(
          "PatchStrategicMergeTransformer",
          chance(0.5) ? { paths: [write(mergePatch(object))] } : { patches: yaml(mergePatch(object)) },
        ),
      () => plugin("ReplacementTransformer", { replacements: [replacement()] }),
      () => plugin("ConfigMapGenerator", { literals: ["A=b"] }, "generators"),
      () => pick(...rare)(),
    ];
    const rare = [
      () =>
        Object.assign(fields, {
          buildMetadata: [pick("managedByLabel", "originAnnotations", "transformerAnnotations")],
        }),
      () => Object.assign(fields, { sortOptions: { order: "fifo" } }),
      () => Object.assign(fields, { openapi: { path: write(JSON.stringify({ definitions: {} }), "json") } }),
      () => add("crds", write(JSON.stringify({ "example.com/v1.Cart": { Schema: { properties: {} } } }), "json")),
      () =>
        plugin("ValueAddTransformer", {
          value: "added",
          targets: [
            {
              selector: typeOf(objects[2]),
              fieldPath: fieldsOf(objects[2])[2][0].replace(/\.0/g, "").replaceAll(".", "/"),
            },
          ],
        }),
      () => {
        const script = write(
          "#!/bin/sh\nsed 's/serviceName: web/serviceName: edited/; s/serviceAccount: robot/serviceAccount: edited/'\n",
          "sh",
        );
        const annotations = { "config.kubernetes.io/function": `exec:\n  path: ./${script}\n` };
        add(
          "transformers",
          write({ apiVersion: "example.com/v1", kind: "Editor", metadata: { name: `step-${count}`, annotations } }),
        );
      },
    ];
    for (let left = size; left > 0; left--) pick(...features)(anyObject());
    // Each key and each item of a list gets a comment, which has to survive.
    const commented = yaml(fields)
      .replace(/^(?=\w)/gm, () => `# key ${++count}\n`)
      .replace(/^ {2}- [\w./-]+$/gm, (item) => `${item}  # item ${++count}`);
    files[`${folder}/kustomization.yaml`] = commented;
  }

  const groups = [objects.slice(0, 2), objects.slice(2)];
  files["base/app.yaml"] = groups[0].map(yaml).join("---\n");
  files["base/rest.yaml"] = chance(0.2)
    ? yaml({ apiVersion: "v1", kind: "List", items: groups[1] })
    : groups[1].map(yaml).join("---\n");
  files["base/site.env"] = "# where it runs\nSITE=north\n";
  layer(
    "base",
    { resources: ["app.yaml", "rest.yaml"], configMapGenerator: [{ name: "settings", envs: ["site.env"] }] },
    pick(0, 0, 1, 2),
  );

  const overlay = (folder, ...bases) => {
    const fields = { [pick("resources", "resources", "bases")]: bases.map((base) => `../${base}`) };
    if (chance(0.2)) {
      files[`${folder}/extra.yaml`] = yaml({
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: `extra-${folder}` },
      });
      fields.resources = [...(fields.resources ?? []), "extra.yaml"];
    }
    if (chance(0.2)) {
      layer(
        `option-${folder}`,
        { apiVersion: "kustomize.config.k8s.io/v1alpha1", kind: "Component", commonAnnotations: { option: "a" } },
        2,
      );
      fields.components = [`../option-${folder}`];
    }
    layer(folder, fields, pick(1, 2, 3, 4));
    return folder;
  };
  const shapes = [
    () => [[], ["base"]],
    () => [["base"], [overlay("prod", "base")]],
    () => [["base"], [overlay("prod", "base")]],
    () => [["base"], [overlay("prod", "base"), overlay("test", "base")]],
    () => [["base", overlay("shared", "base")], [overlay("prod", "shared")]],
    () => {
      for (const folder of ["east", "west"])
        layer(folder, { resources: ["../base"], namespace: folder, namePrefix: `${folder}-` }, 1);
      files["all/kustomization.yaml"] = "resources: [../east, ../west]\n";
      return [["base", "east", "west"], ["all"]];
    },
  ];
  const [bases, leaves] = pick(...shapes)();
  return { files, bases, leaves };
}
