import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { reportKey } from "./replace.ts";

/** The server stores both spellings with one value, so the rename leaves the object as its file describes it. */
export function checkServiceAccountAlias(pod: Field, resource: Resource, { report }: Context): void {
  const alias = pod.at("serviceAccount");
  if (!alias.exists || alias.state === "absent" || alias.text === undefined) return;
  const name = pod.at("serviceAccountName");
  // Both, with one value, is how the server itself writes a pod.
  if (name.text === alias.text) return;

  const check = "service-account";
  const cause = "serviceAccount is deprecated";
  if (name.string && !name.conditional) {
    report(alias, `${cause}, and serviceAccountName overrides it. Remove it.`, {
      check,
      at: "key",
      safe: [alias.remove()],
    });
    return;
  }
  // If a patch or its base has the other spelling, a rename could change which of the two wins.
  const rival = resource.built.at(...name.path.slice(resource.path.length));
  const free = !name.exists && name.state === "absent" && !rival.exists;
  // Once both are stored, the server ignores a change to the alias alone. The rename makes such a change take effect.
  const running = resource.live?.podSpec()?.at("serviceAccountName").string;
  const differs = running !== undefined && alias.string !== undefined && running !== alias.string;
  const edits = free ? [alias.rename("serviceAccountName")] : undefined;
  report(alias, `${cause}. ${free ? "Rename it to" : "Use only"} serviceAccountName.`, {
    check,
    at: "key",
    // The old spelling works, so the rename alone is only tidier.
    severity: free && !differs ? "note" : "warning",
    ...(differs
      ? { unsafe: edits, notes: [`The live pods run as ${running}, so this restarts them under another account.`] }
      : { safe: edits }),
  });
}

export function checkServiceAccount(account: Resource, context: Context): void {
  const annotation = account.at("metadata", "annotations", "kubernetes.io/enforce-mountable-secrets");
  if (!annotation.exists || !context.cluster.atLeast("1.32")) return;
  const message = `The annotation ${annotation.key} is deprecated since 1.32. Keep Secrets apart with separate namespaces.`;
  reportKey(context, "mountable-secrets", annotation, message);
}
