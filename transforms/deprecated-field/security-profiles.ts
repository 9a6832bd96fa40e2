import type { Context, Field, Resource, Value } from "../../src/plugin/index.ts";
import { annotationToField, reportKey } from "./replace.ts";

const POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_PROFILE = /^container\.(seccomp\.security\.alpha|apparmor\.security\.beta)\.kubernetes\.io\/(.+)$/;

export function checkProfileAnnotation(annotation: Field, pod: Field, resource: Resource, context: Context): void {
  const { cluster } = context;
  const [, family, name] = CONTAINER_PROFILE.exec(String(annotation.key)) ?? [];
  if (!family && annotation.key !== POD_SECCOMP) return;
  const appArmor = family?.startsWith("apparmor");
  if (!cluster.atLeast(appArmor ? "1.30" : "1.19")) return;

  const key = appArmor ? "appArmorProfile" : "seccompProfile";
  const owner = family ? resource.containers().find((container) => container.at("name").string === name) : pod;
  const edits = owner && annotationToField(annotation, owner.at("securityContext", key), profile(annotation.string));
  const state = !appArmor && cluster.atLeast("1.27") ? "has had no effect since 1.27" : "is deprecated";
  const subject = `The ${appArmor ? "AppArmor" : "seccomp"} annotation ${state}`;
  reportKey(
    context,
    appArmor ? "apparmor" : "seccomp",
    annotation,
    `${subject}. Use the ${family ? "container" : "pod"}'s securityContext.${key}.`,
    edits,
  );
}

function profile(text: string | undefined): Value | undefined {
  if (text === "runtime/default" || text === "docker/default") return { type: "RuntimeDefault" };
  if (text === "unconfined") return { type: "Unconfined" };
  const localhostProfile = /^localhost\/(.+)$/.exec(text ?? "")?.[1];
  return localhostProfile === undefined ? undefined : { type: "Localhost", localhostProfile };
}
