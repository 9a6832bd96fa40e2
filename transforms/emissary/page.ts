import type { Check, Page } from "../../src/plugin/index.ts";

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

The fix is unsafe when it removes a key that v3alpha1 does not have, since Ambassador 1 stored any key. It is also unsafe when a placeholder without quotes stands where v2 took several types: it is taken to give a string. There is no fix when \`tls: true\` is conditional, or when a Kustomize patch changes it or its service. A gRPC service that is not on \`protocol_version: v3\` gets a warning.`,
    source:
      "https://github.com/datawire/ambassador-docs/blob/master/docs/emissary/3.8/topics/install/convert-to-v3alpha1.md",
    cures: [
      'no matches for kind "…" in version "getambassador.io/v2"',
      'no matches for kind "…" in version "getambassador.io/v1"',
    ],
  },
  "edge-stack": {
    description: "A kind that only Edge Stack has, such as Filter or RateLimit.",
    details: `Emissary has no such kind, so there is no fix.`,
    source:
      "https://github.com/datawire/ambassador-docs/blob/master/docs/edge-stack/3.8/topics/install/convert-to-v3alpha1.md",
    severity: "note",
  },
};
