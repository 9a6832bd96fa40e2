import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Resources of \`traefik.containo.us\`, which move to \`traefik.io\`, and under either group what only Traefik 2 understands. Off until \`--with traefik\`.

| Where | Traefik 2 | Traefik 3 |
| --- | --- | --- |
| Rules | several values in a matcher | one matcher for each, joined by an operator |
| Rules | \`Headers\`, \`HeadersRegexp\`, \`HostHeader\` | \`Header\`, \`HeaderRegexp\`, \`Host\` |
| Rules | \`{name:pattern}\` in a host or path | a regular expression in \`HostRegexp\`, \`HostSNIRegexp\` or \`PathRegexp\` |
| Rules | \`Query\` with \`key=value\` | \`Query\` with two values |
| Middleware, MiddlewareTCP | \`ipWhiteList\` | \`ipAllowList\` |
| Middleware | \`headers.featurePolicy\` | \`Feature-Policy\` in \`customResponseHeaders\` |
| Middleware | \`headers.sslRedirect\` | \`redirectScheme\` |
| Middleware | an empty \`contentType\` | \`autoDetect: false\` |
| Middleware, TLSOption | \`caOptional\`, \`preferServerCipherSuites\`, \`forceSlash: false\`, \`ssl…\` options that are off | removed |
| Role, ClusterRole | rules for \`traefik.containo.us\` | \`traefik.io\` as well |

A route's default priority is the length of its rule, so a route whose rule is rewritten gets the old length as its \`priority\`. A rule that holds a placeholder, or has no exact translation, is marked \`syntax: v2\` instead.

The fixtures' results were checked against the CRDs of Traefik 3.7.9, on Kubernetes 1.34 with strict validation.`,
  why: `Traefik 3 reads only \`traefik.io\`. Its CRDs accept old rules and options, but the router then fails or never matches, and the options do nothing.

To the cluster an object in the new group is another object: delete the old one once the new one is applied. To change the group ahead of the upgrade, on Traefik 2.10 or 2.11, set the option \`release\` to 2.`,
  unsafe: `- Turning a \`headers\` middleware that only redirects into \`redirectScheme\`, whose status codes differ. One that does more has no fix, since it must become two middlewares.
- A template action that supplies routes or options unseen.`,
  cures: [
    'no matches for kind "…" in version "traefik.containo.us/v1alpha1"',
    "unexpected number of parameters; got …, expected one of …",
  ],
};
