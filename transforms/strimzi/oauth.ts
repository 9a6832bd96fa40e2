// A broker's `oauth` authentication and `keycloak` authorization. v1 takes the same libraries' options as `custom`.
import { type Field, isWrittenOut, type Migration, type Value } from "../../src/plugin/index.ts";

const LIBRARY = "io.strimzi.kafka.oauth.server";

/** A field's option is its name with dots, as `validIssuerUri` is `valid.issuer.uri`. These are the exceptions. */
const OPTION_NAMES = new Map([
  ["clientAudience", "audience"],
  ["clientScope", "scope"],
  ["delegateToKafkaAcls", "delegate.to.kafka.acl"],
  ["fallbackUserNameClaim", "fallback.username.claim"],
  ["fallbackUserNamePrefix", "fallback.username.prefix"],
  ["httpRetryPauseMs", "http.retry.pause.millis"],
  ["jwksMinRefreshPauseSeconds", "jwks.refresh.min.pause.seconds"],
  ["userInfoEndpointUri", "userinfo.endpoint.uri"],
  ["userNameClaim", "username.claim"],
  ["userNamePrefix", "username.prefix"],
]);

/** The fields that become options, with white space between them. */
const SHARED = "clientId connectTimeoutSeconds enableMetrics httpRetries includeAcceptHeader readTimeoutSeconds";
const LISTENER_FIELDS = `${SHARED} accessTokenIsJwt checkAccessTokenType checkAudience checkIssuer clientAudience clientScope
  customClaimCheck failFast fallbackUserNameClaim fallbackUserNamePrefix groupsClaim groupsClaimDelimiter httpRetryPauseMs
  jwksEndpointUri jwksExpirySeconds jwksIgnoreKeyUse jwksMinRefreshPauseSeconds jwksRefreshSeconds userInfoEndpointUri
  userNameClaim userNamePrefix validIssuerUri validTokenType`;
const KEYCLOAK_FIELDS = `${SHARED} delegateToKafkaAcls grantsRefreshPeriodSeconds grantsRefreshPoolSize tokenEndpointUri`;

export function migrateOauth(migration: Migration, kafka: Field): void {
  const listeners = kafka
    .at("listeners")
    .items()
    .map((listener) => listener.at("authentication"))
    .filter((each) => each.at("type").string === "oauth");
  const authorization = kafka.at("authorization");
  const usesKeycloak = authorization.at("type").string === "keycloak";
  if (listeners.length === 0 && !usesKeycloak) return;

  const secrets = new Set<Value>();
  const settings: Record<string, Value> = { "principal.builder.class": `${LIBRARY}.OAuthKafkaPrincipalBuilder` };
  for (const authentication of listeners) migrateListener(migration, authentication, secrets);
  if (usesKeycloak) {
    const options = optionsOf(migration, authorization, KEYCLOAK_FIELDS, ["superUsers"], secrets);
    // The operator set this, and Keycloak's resources may be named after it.
    const all = { "kafka.cluster.name": migration.resource.built.at("metadata", "name").value ?? "", ...options };
    for (const [name, value] of Object.entries(all)) settings[`strimzi.authorization.${name}`] = value;
    becomeCustom(migration, authorization, { authorizerClass: `${LIBRARY}.authorizer.KeycloakAuthorizer` }, [
      "superUsers",
    ]);
  }
  for (const [name, value] of Object.entries(settings)) {
    if (!kafka.at("config", name).exists) migration.edits.push(kafka.at("config", name).set(value));
  }
  for (const [index, secretName] of [...secrets].entries()) {
    const name = `oauth-certs-${index + 1}`;
    migration.edits.push(
      kafka.at("template", "pod", "volumes").append({ name, secret: { secretName } }),
      kafka.at("template", "kafkaContainer", "volumeMounts").append({ name, mountPath: `/mnt/${name}` }),
    );
  }
  migration.risk("OAuth is now set up through the type custom. Try a login before you roll this out.");
  if (secrets.size > 0)
    migration.note("A KafkaNodePool that has a template of its own needs the new volumes and mounts too.");
}

function migrateListener(migration: Migration, authentication: Field, secrets: Set<Value>): void {
  const reauthentication = authentication.at("maxSecondsWithoutReauthentication");
  const handled = reauthentication.number === undefined ? [] : [String(reauthentication.key)];
  const options = Object.entries(optionsOf(migration, authentication, LISTENER_FIELDS, handled, secrets));
  const jaas = options.map(([name, value]) => `oauth.${name}="${value.replace(/["\\]/g, "\\$&")}"`);
  const listenerConfig = {
    "sasl.enabled.mechanisms": "OAUTHBEARER",
    "oauthbearer.sasl.server.callback.handler.class": `${LIBRARY}.JaasServerOauthValidatorCallbackHandler`,
    "oauthbearer.sasl.jaas.config": `org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="thePrincipalName" ${jaas.join(" ")};`,
    ...(reauthentication.number !== undefined && { "connections.max.reauth.ms": reauthentication.number * 1000 }),
  };
  becomeCustom(migration, authentication, { sasl: true, listenerConfig }, []);
}

/** The library's options for a section. A field that is neither in `known` nor `handled` withholds the fix. */
function optionsOf(
  migration: Migration,
  section: Field,
  known: string,
  handled: readonly string[],
  secrets: Set<Value>,
): Record<string, string> {
  const options: Record<string, string> = {};
  const block = (field: Field) =>
    migration.block(
      `The type ${section.at("type").string} was removed. Use the type custom, and give ${field.key} as an option of the OAuth library.`,
      field,
    );
  if (!isWrittenOut(section) || migration.isPatched(section)) block(section);
  for (const field of section.entries()) {
    const key = String(field.key);
    const certificate = field.at(0, "certificate").value;
    if (key === "type" || handled.includes(key)) continue;
    if (known.split(/\s+/).includes(key) && field.text !== undefined) {
      options[OPTION_NAMES.get(key) ?? key.replace(/[A-Z]/g, (letter) => `.${letter.toLowerCase()}`)] = String(
        field.value,
      );
    } else if (key === "disableTlsHostnameVerification" && field.boolean !== undefined) {
      if (field.boolean) options["ssl.endpoint.identification.algorithm"] = "";
    } else if (key === "tlsTrustedCertificates" && field.items().length === 1 && typeof certificate === "string") {
      const secret = field.at(0, "secretName").value ?? "";
      options["ssl.truststore.location"] =
        `/mnt/oauth-certs-${[...secrets.add(secret)].indexOf(secret) + 1}/${certificate}`;
      options["ssl.truststore.type"] = "PEM";
    } else {
      block(field);
    }
  }
  return options;
}

function becomeCustom(
  migration: Migration,
  section: Field,
  fields: Record<string, Value>,
  kept: readonly string[],
): void {
  const type = section.at("type");
  const added = Object.entries(fields).map(([key, value]) => section.at(key).set(value));
  const removed = section.entries().filter(({ key }) => key !== "type" && !kept.includes(String(key)));
  migration.change(
    type,
    `replace the type ${type.string} with custom`,
    type.set("custom"),
    ...added,
    ...removed.map((field) => field.remove()),
  );
}
