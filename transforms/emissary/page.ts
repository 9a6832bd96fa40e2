import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Resources of \`getambassador.io/v1\` and \`v2\`, which move to \`v3alpha1\`. Off until \`--with emissary\`.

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

Edge Stack's own kinds, such as Filter, get a note. Configuration inside a \`getambassador.io/config\` annotation is not read. The fixtures' results were checked against the CRDs of Emissary 4.1.0, on Kubernetes 1.34 with strict validation.`,
  why: `Emissary 4 serves only v3alpha1 unless its legacy versions are turned on. The rules are those of Emissary's own conversion webhook.

Ambassador 1 cannot read v3alpha1, so upgrade first. Emissary also needs a Listener and a Host, which Ambassador 1 implied and this pack does not write. A gRPC service that is not on \`protocol_version: v3\` gets a warning.`,
  unsafe: `- Removing a key that v3alpha1 does not declare. Ambassador 1 stored any key.
- A placeholder without quotes where v2 took several types: it is taken to give a string.
- A template action that supplies fields unseen.

There is no fix when \`tls: true\` is conditional, or when a Kustomize patch has a say in it or in its service.`,
  cures: [
    'no matches for kind "…" in version "getambassador.io/v2"',
    'no matches for kind "…" in version "getambassador.io/v1"',
  ],
};
