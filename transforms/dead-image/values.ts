// Finds the images in a chart's values, which are whole strings, or a registry, a repository and a tag apart.
import type { Context, Edit, Field } from "../../src/plugin/index.ts";
import { type Diagnosis, diagnose } from "./places.ts";

const IMAGE_KEY = /image$|repo(?:sitory)?$|registry$|^hub$/i;
const REPOSITORY_KEYS = ["repository", "image", "name"];

export function checkValues(root: Field, context: Context): void {
  if (!/gcr\.io|bitnami|docker\.pkg/.test(JSON.stringify(root.value) ?? "")) return;
  // Bitnami's charts refuse other images unless this is set, and their users override the defaults in any case.
  const isBitnamiChart = root.at("global", "security", "allowInsecureImages").exists;
  const globalRegistry = root.at("global", "imageRegistry").string;

  function report(field: Field, { check, message }: Diagnosis, edits: Edit[] | undefined, isSafe: boolean): void {
    const isQuiet = isBitnamiChart && check === "bitnami";
    context.report(field, message, {
      check,
      [isSafe ? "safe" : "unsafe"]: edits,
      ...(isQuiet && { severity: "note", once: true }),
    });
  }

  function checkParts(registry: Field, repository: Field, tag: string | undefined): void {
    const [host = "", path = ""] = [registry.string, repository.string];
    const found = globalRegistry ? undefined : diagnose(`${host}/${path}`, tag);
    if (!found) return;
    const { move } = found;
    const edits = move && [registry.replace([{ ...move, end: Math.min(move.end, host.length) }])];
    // The old prefix may reach into the repository, as with gcr.io and google_containers/pause.
    if (move && move.end > host.length) edits?.push(repository.set(path.slice(move.end - host.length)));
    // Other images may share the registry, and only a frozen one has moved whole.
    report(found.check === "bitnami" ? repository : registry, found, edits, host === "k8s.gcr.io");
  }

  function visit(parent: Field): void {
    const tag = parent.at("tag").text ?? parent.at("imageTag").text;
    const registry = parent.at("registry");
    const repository = registry.string
      ? REPOSITORY_KEYS.map((key) => parent.at(key)).find((each) => each.string)
      : undefined;
    if (repository) checkParts(registry, repository, tag);
    for (const field of parent.isList ? parent.items() : parent.entries()) {
      if (field.isMap || field.isList) visit(field);
      if (repository && (field.key === registry.key || field.key === repository.key)) continue;
      const isImage = IMAGE_KEY.test(String(field.key)) || /images?$/i.test(String(parent.key));
      const found = isImage && field.string && diagnose(field.string, tag);
      if (found) report(field, found, found.move && [field.replace([found.move])], true);
    }
  }

  visit(root);
}
