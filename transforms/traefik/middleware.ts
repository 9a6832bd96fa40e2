import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";

const REDIRECT_KEYS = ["sslRedirect", "sslTemporaryRedirect", "sslHost", "sslForceHost"];

export function migrateMiddleware(migration: PackMigration): void {
  const { spec, resource } = migration;
  migration.move(spec.at("ipWhiteList"), ["ipAllowList"]);
  migrateHeaders(migration, spec.at("headers"));

  const caOptional = spec.at("forwardAuth", "tls", "caOptional");
  if (caOptional.exists) migration.dropUnused(caOptional);

  const forceSlash = spec.at("stripPrefix", "forceSlash");
  if (forceSlash.boolean === false && !resource.partial) migration.dropUnused(forceSlash);
  else if (forceSlash.exists)
    migration.warn(forceSlash, "forceSlash still works but is deprecated: remove it if you can", "note");

  // An empty contentType turned detection off in v2, and turns it on in v3.
  const autoDetect = spec.at("contentType", "autoDetect");
  if (migration.version && !resource.partial && spec.at("contentType").isMap && !migration.has(autoDetect)) {
    migration.change(autoDetect, "autoDetect stays false", autoDetect.set(false));
  }
}

function migrateHeaders(migration: PackMigration, headers: Field): void {
  // Permissions-Policy is another header with another syntax, so the old header is sent as it was.
  migration.move(headers.at("featurePolicy"), ["customResponseHeaders", "Feature-Policy"]);

  const options = REDIRECT_KEYS.map((key) => headers.at(key)).filter((option) => option.exists);
  const built = migration.resource.built.at("spec", "headers");
  const isOn = (key: string) => [headers.at(key), built.at(key)].some((flag) => flag.boolean || isOpaque(flag));
  const [first] = options;
  if (!first) return;
  if (!isOn("sslRedirect") && !isOn("sslForceHost")) {
    for (const option of options) migration.dropUnused(option);
  } else if (onlyRedirects(migration, headers)) {
    const permanent = headers.at("sslTemporaryRedirect").boolean !== true;
    const edits = [headers.set({ scheme: "https", permanent }), headers.rename("redirectScheme")];
    migration.change(first, "sslRedirect becomes redirectScheme", ...edits);
    migration.risk(first, "that trusts X-Forwarded-Proto, and picks its status code by the request's method");
  } else {
    const remedy = "redirect with a redirectScheme or redirectRegex middleware, or on the entry point";
    migration.block(first, `the ssl options of headers do nothing in Traefik 3; ${remedy}`);
  }
}

/** A middleware has one type, so it can become a redirect only if it did nothing else. */
function onlyRedirects(migration: PackMigration, headers: Field): boolean {
  const isSwitch = ({ key, boolean, conditional }: Field) =>
    (key === "sslRedirect" || key === "sslTemporaryRedirect") && boolean !== undefined && !conditional;
  return !migration.overlaid(headers) && headers.fragments().length === 0 && headers.entries().every(isSwitch);
}
