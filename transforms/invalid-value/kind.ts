import { editDistance } from "../../src/plugin/edit-distance.ts";
import type { Context, Resource } from "../../src/plugin/index.ts";

/** Only a near miss is reported, since other tools' kinds borrow `apiVersion: v1`. */
export function checkKind(resource: Resource, { cluster, report }: Context): void {
  const { apiVersion, kind } = resource;
  const field = resource.at("kind");
  if (kind === undefined || !field.exists || cluster.apis(kind).length > 0) return;
  const letters = kind
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Cf}_.,;:-]/gu, "");
  const [nearest] = cluster
    .apis()
    .filter((api) => api.apiVersion === apiVersion && Math.abs(api.kind.length - letters.length) <= 1)
    .map((api) => ({ meant: api.kind, edits: editDistance(letters, api.kind.toLowerCase()) }))
    .filter(({ edits }) => edits <= (letters.length > 6 ? 2 : 0))
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return;
  const message = `${apiVersion} has no such kind. ${field.substituted ? "Check its spelling." : `Write kind: ${nearest.meant}.`}`;
  const edits = [field.set(nearest.meant)];
  // The files of other tools seldom have an object's metadata.
  const severity = resource.at("metadata", "name").exists ? ("error" as const) : ("warning" as const);
  const details = nearest.edits === 0 ? { safe: edits } : { severity, unsafe: edits };
  report(field, message, { check: "kind", ...details });
}
