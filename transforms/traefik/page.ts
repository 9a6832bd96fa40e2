import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Objects and RBAC rules written for Traefik 2. Off until \`--with traefik\`.`,
  why: `Traefik 3 reads only the group \`traefik.io\`. Its CRDs accept old rules and options, but the router then fails or never matches, and the options do nothing.`,
};

export const checks: Record<string, Check> = {
  group: {
    description: "An object of `traefik.containo.us`.",
    details: `The object moves to \`traefik.io\`, with the changes of \`traefik/v2-syntax\`. To the cluster an object in the new group is another object, so delete the old one once the new one is applied. To change only the group ahead of the upgrade, on Traefik 2.10 or 2.11, set the option \`release\` to 2.`,
    source: "https://doc.traefik.io/traefik/migrate/v2-to-v3-details/",
    severity: "error",
    cures: ['no matches for kind "…" in version "traefik.containo.us/v1alpha1"'],
  },
  "v2-syntax": {
    description: "A rule or an option that only Traefik 2 understands.",
    details: `| Where | Traefik 2 | Traefik 3 |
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

A route's default priority is the length of its rule, so a route whose rule is rewritten gets the old length as its \`priority\`. A rule that holds a placeholder, or has no exact translation, is marked \`syntax: v2\` instead.

Turning a \`headers\` middleware that only redirects into \`redirectScheme\` is unsafe, since their status codes differ. One that does more has no fix, since it must become two middlewares.`,
    source: "https://doc.traefik.io/traefik/migrate/v2-to-v3-details/",
    cures: ["unexpected number of parameters; got …, expected one of …"],
  },
  rbac: {
    description: "A role that grants rights in `traefik.containo.us` only.",
    details: `The fix adds the new group to the rule. The old group stays, since the old release needs it until the upgrade. A role that already names the new group anywhere is left alone.`,
    source: "https://doc.traefik.io/traefik/migrate/v2-to-v3-details/",
  },
  "allowed-origin": {
    description: "The option `accessControlAllowOrigin` of a `headers` middleware.",
    details: `Its value joins \`accessControlAllowOriginList\`. That is unsafe, because releases since 2.5 ignore the old option. The value \`origin-list-or-null\`, which allowed whichever origin asked, has no fix.`,
    source: "https://doc.traefik.io/traefik/v2.5/migration/v2/#v24-to-v25",
    cures: ['unknown field "spec.headers.accessControlAllowOrigin"'],
  },
};
