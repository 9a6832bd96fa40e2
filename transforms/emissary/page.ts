import type { Check, Page } from "../../src/plugin/index.ts";

const CHANGES_IN_2 = "https://github.com/datawire/ambassador-docs/blob/master/docs/emissary/2.5/about/changes-2.x.md";

export const page: Page = {
  finds: `What Ambassador 1 took and Emissary 3 or 4 does not. Off until \`--with emissary\`.`,
  why: `Emissary 4 serves only \`getambassador.io/v3alpha1\`, unless its legacy versions are turned on. Ambassador 1 cannot read that version, so upgrade before you apply the result.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "An object of `getambassador.io/v1` or `v2`.",
    details: `The object moves to \`v3alpha1\`, by the rules of Emissary's own conversion webhook:

| Kind | In v2 | In v3alpha1 |
| --- | --- | --- |
| All | \`ambassador_id\` as a string | a list |
| All | \`v3StatsName\` and the other \`v3…\` keys | \`stats_name\` and so on |
| Mapping, TCPMapping, AuthService, RateLimitService | \`tls: true\` | \`https://\` before the service |
| Mapping | \`host\` | \`hostname\`; with \`host_regex\` it stays |
| Mapping | no host | \`hostname: "*"\` |
| Mapping | \`true\` in \`headers\` or \`query_parameters\` | \`.*\` in \`regex_headers\` or \`regex_query_parameters\` |
| Mapping | a string in \`cors\`, \`remove_request_headers\` or \`remove_response_headers\` | a list |
| Mapping | a string in \`add_request_headers\` or \`add_response_headers\` | \`value\` |
| Mapping | short rate limit \`labels\` | \`generic_key\`, \`request_headers\` and the like |
| Host | \`selector\`, \`ambassadorId\` | \`mappingSelector\`, \`ambassador_id\` |
| Module | no \`config\` | \`config: {}\` |

The fix is unsafe when it renames a Host's \`selector\`, since the Host then serves only the Mappings with those labels, and when it removes a key that v3alpha1 does not have, since Ambassador 1 stored any key. It is also unsafe when a placeholder without quotes stands where v2 took several types: it is taken to give a string. There is no fix when \`tls: true\` is conditional, or when a Kustomize patch changes it or its service. A gRPC service that is not on \`protocol_version: v3\` gets a warning.`,
    source:
      "https://github.com/datawire/ambassador-docs/blob/master/docs/emissary/3.8/topics/install/convert-to-v3alpha1.md",
    cures: [
      'no matches for kind "…" in version "getambassador.io/v2"',
      'no matches for kind "…" in version "getambassador.io/v1"',
    ],
  },
  "edge-stack": {
    description: "A kind that only Edge Stack has, such as Filter or RateLimit.",
    details: `There is no fix: Emissary does not have these kinds, and Edge Stack's CRDs are not public. It is only a warning if a CRD among the given files serves the object.`,
    source:
      "https://github.com/datawire/ambassador-docs/blob/master/docs/edge-stack/3.8/topics/install/convert-to-v3alpha1.md",
    severity: "error",
  },
  annotation: {
    description: "Configuration for Ambassador 1 in a `getambassador.io/config` annotation.",
    details: `Each document becomes an object of its own, with its comments and with the namespace and labels of the Service or Ingress, and is then migrated like any other. A name such as \`quote_mapping\` becomes a DNS name. The fix is unsafe, because an object of that name may exist already. There is no fix when a template or a patch writes part of the annotation.`,
    source: CHANGES_IN_2,
  },
  listener: {
    description: "Ambassador's objects, in files that have no Listener.",
    details: `Ambassador 1 worked out its own ports, and Emissary listens on none until it is told. The fix writes what Ambassador 1.14 did, for each \`ambassador_id\`:

- Without TLS: a Listener on 8080, and a Host for \`*\` that routes cleartext if there is no Host.
- With TLS: a Listener on 8443, and one for each cleartext port that a Host or a TLSContext opened.
- From the \`ambassador\` Module: \`service_port\`, \`use_proxy_proto\`, \`xff_num_trusted_hops\` and \`x_forwarded_proto_redirect\`.

It is unsafe, because the Listeners may be in files that were not given. If another repository holds them, skip this check. Files whose objects are all at v3alpha1, as after a run with only the safe fixes, get the same fix with a note in place of the warning.`,
    source: CHANGES_IN_2,
  },
  "tls-host": {
    description: "A TLSContext with `hosts` that no Host uses.",
    details: `Ambassador 1 terminated TLS for it, and Emissary needs a Host. The unsafe fix adds one for each name, or gives the Secret to a Host that has the name already. A new Host rejects cleartext, or redirects it if the context had \`redirect_cleartext_from\`. A certificate in files, or in another namespace, has no fix. For a TLSContext at v3alpha1 the finding is a note.`,
    source: CHANGES_IN_2,
  },
  "module-setting": {
    description: "A setting of the `ambassador` Module that Emissary ignores.",
    details: `\`use_proxy_proto\` becomes \`PROXY\` in each Listener's \`protocolStack\`, and \`xff_num_trusted_hops\` becomes its \`l7Depth\`. The fix is unsafe. A setting that cannot be carried over stays, and the finding says what to set.`,
    source: CHANGES_IN_2,
  },
  "tls-module": {
    description: "The `tls` Module, or the `tls` setting of the `ambassador` Module.",
    details: `The unsafe fix makes a TLSContext of each section, under the section's name. \`server\` and \`client\` become one, and \`emissary/tls-host\` gives it a Host.`,
    source: CHANGES_IN_2,
  },
  zipkin: {
    description: "A TracingService that sends Zipkin's `HTTP_JSON_V1`.",
    details: `Emissary 3 refuses that format and sends no traces. The fix changes it to \`HTTP_JSON\`, and \`/api/v1/spans\` to \`/api/v2/spans\`. It is unsafe, because the collector must take the new format.`,
    source: "https://github.com/datawire/ambassador-docs/blob/master/docs/emissary/3.8/about/changes-3.y.md",
    cures: ["collector_endpoint_version must be one of HTTP_JSON, HTTP_PROTO"],
  },
};
