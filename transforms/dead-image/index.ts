import { type Context, defineTransform, type Field } from "../../src/plugin/index.ts";
import { CHECKS, diagnose, nameOf } from "./places.ts";
import { checkValues } from "./values.ts";

const WORKLOADS = "Pod PodTemplate Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Job CronJob".split(
  " ",
);

export default defineTransform({
  name: "dead-image",
  description:
    "Find images whose registry is frozen or closed, in pods, kustomizations, a chart's values and kubeadm's configuration.",
  checks: CHECKS,
  gathers: (has) => (has("Kustomization") ? WORKLOADS : []),
  concerns: (apiVersion, kind) => WORKLOADS.includes(kind) || apiVersion.startsWith("kubeadm.k8s.io/"),
  resource(resource, context) {
    if (resource.kind === "ClusterConfiguration") checkRegistry(resource.at("imageRepository"), context);
    for (const container of resource.containers()) checkImage(container.at("image"), undefined, context);
  },
  configFile(root, { role }, context) {
    if (role === "helm-values") checkValues(root, context);
    else
      for (const key of ["images", "imageTags"]) for (const entry of root.at(key).items()) checkEntry(entry, context);
  },
});

function checkImage(image: Field, tag: string | undefined, context: Context): void {
  const found = diagnose(image.text ?? "", tag);
  if (found)
    context.report(image, found.message, { check: found.check, safe: found.move && [image.replace([found.move])] });
}

/** Unsafe, because kubeadm looks for CoreDNS at another path in the registry that is its default. */
function checkRegistry(registry: Field, context: Context): void {
  const found = diagnose(registry.text ?? "");
  if (found?.move)
    context.report(registry, found.message, { check: found.check, unsafe: [registry.replace([found.move])] });
}

/** An entry's `name` selects the pods that it changes, so it must move exactly when their images do. */
function checkEntry(entry: Field, context: Context): void {
  const [name, newName, tag] = [entry.at("name"), entry.at("newName"), entry.at("newTag").text];
  const old = name.text ?? "";
  checkImage(newName, tag, context);
  if (!diagnose(old, tag) && !diagnose(old)) return;

  const moved = WORKLOADS.flatMap((kind) => context.objects(kind))
    .flatMap((workload) => workload.containers().map((container) => container.at("image").text ?? ""))
    .map((image) => (nameOf(image) === old ? diagnose(image) : undefined))
    .find((found) => found?.move);
  if (moved?.move) {
    const notes = ["This name must change together with the images that it selects."];
    context.report(name, moved.message, { check: moved.check, notes, unsafe: [name.replace([moved.move])] });
    return;
  }
  const found = newName.text ? undefined : diagnose(old, tag);
  if (!found) return;
  const unsafe = found.move && [newName.set(found.move.text + old.slice(found.move.end), { after: "name" })];
  context.report(name, found.message, { check: found.check, unsafe });
}
