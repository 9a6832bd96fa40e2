import { type Context, type Field, Migration, type Resource } from "../../src/plugin/index.ts";

const REDIRECT_KEYS = ["sslRedirect", "sslTemporaryRedirect", "sslHost", "sslForceHost"];

export function migrateMiddleware(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  migration.moveTo(spec.at("ipWhiteList"), spec.at("ipAllowList"));
  migrateHeaders(migration, spec.at("headers"));

  const caOptional = spec.at("forwardAuth", "tls", "caOptional");
  if (caOptional.exists) migration.remove(caOptional);

  const forceSlash = spec.at("stripPrefix", "forceSlash");
  if (forceSlash.boolean === false && !resource.partial) migration.remove(forceSlash);
  else if (forceSlash.exists)
    migration.warn(forceSlash, "forceSlash still works, but is deprecated. Remove it if you can.", {
      severity: "note",
    });

  // An empty contentType turned detection off in v2, and turns it on in v3.
  const autoDetect = spec.at("contentType", "autoDetect");
  if (migration.goal.to && !resource.partial && spec.at("contentType").isMap && !migration.has(autoDetect)) {
    migration.change(autoDetect, "set autoDetect to false, the old default", autoDetect.set(false));
  }
}

/** Releases since 2.5 drop this option, so moving it changes what the middleware does. */
export function migrateAllowedOrigin(resource: Resource, context: Context): Migration {
  const migration = new Migration(resource, context, {
    cause: "accessControlAllowOrigin was removed in Traefik 2.5.",
    check: "allowed-origin",
  });
  const origin = resource.at("spec", "headers", "accessControlAllowOrigin");
  if (!origin.exists) return migration;
  const list = resource.at("spec", "headers", "accessControlAllowOriginList");
  if (
    typeof origin.value !== "string" ||
    origin.string === "origin-list-or-null" ||
    list.opaque ||
    migration.isPatched(list)
  ) {
    migration.block("List the origins that you allow in accessControlAllowOriginList.", origin);
  } else {
    migration.change(origin, "move it into accessControlAllowOriginList", origin.moveTo(list.at(list.items().length)));
    migration.risk("If Traefik has been ignoring it, this origin becomes allowed.");
  }
  return migration;
}

function migrateHeaders(migration: Migration, headers: Field): void {
  // Permissions-Policy is another header with another syntax, so the old header is sent as it was.
  migration.moveTo(headers.at("featurePolicy"), headers.at("customResponseHeaders", "Feature-Policy"), {
    step: "send featurePolicy as a custom response header",
  });

  const options = REDIRECT_KEYS.map((key) => headers.at(key)).filter((option) => option.exists);
  const built = migration.resource.built.at("spec", "headers");
  const isOn = (key: string) => [headers.at(key), built.at(key)].some((flag) => flag.boolean || flag.opaque);
  const [first] = options;
  if (!first) return;
  if (!isOn("sslRedirect") && !isOn("sslForceHost")) {
    for (const option of options) migration.remove(option);
  } else if (onlyRedirects(migration, headers)) {
    const permanent = headers.at("sslTemporaryRedirect").boolean !== true;
    const edits = [headers.set({ scheme: "https", permanent }), headers.rename("redirectScheme")];
    migration.change(first, "replace sslRedirect with redirectScheme", ...edits);
    migration.risk("redirectScheme trusts X-Forwarded-Proto, and picks its status code by the request's method.");
  } else {
    migration.block(
      "Traefik 3 ignores the ssl options of headers. Redirect with a redirectScheme middleware, or on the entry point.",
      first,
    );
  }
}

/** A middleware has one type, so it can become a redirect only if it did nothing else. */
function onlyRedirects(migration: Migration, headers: Field): boolean {
  const isSwitch = ({ key, boolean, conditional }: Field) =>
    (key === "sslRedirect" || key === "sslTemporaryRedirect") && boolean !== undefined && !conditional;
  return !migration.isPatched(headers) && headers.fragments().length === 0 && headers.entries().every(isSwitch);
}
