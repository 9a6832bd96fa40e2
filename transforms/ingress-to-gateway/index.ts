import { type Context, defineTransform } from "../../src/plugin/index.ts";
import { PREFIX } from "./annotations.ts";
import { reportTemplate } from "./chart/index.ts";
import { DEFAULT_CLASS } from "./nginx/class.ts";
import { isIngress, readIngress } from "./nginx/ingress.ts";
import { checks, page } from "./page.ts";
import { reportIngress } from "./report.ts";
import { GATHERED } from "./run.ts";

const NAME = /^[a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?$/;
const SPELLINGS = {
  gateway: new RegExp(`^(?:[a-z\\d][a-z\\d-]{0,62}/)?${NAME.source.slice(1)}`),
  class: NAME,
  "http-listener": NAME,
  "https-listener": NAME,
};

export default defineTransform({
  name: "ingress-to-gateway",
  description: "Write the Gateway API routes that do what the Ingresses of ingress-nginx do.",
  options: {
    gateway: {
      description: "The Gateway that routes attach to, as `namespace/name`. Without it, Gateways are written.",
    },
    class: {
      description: "The GatewayClass of your Gateways. One that is written has the Ingress's class by default.",
    },
    ingress: {
      description: "Whether an Ingress stays beside its routes. Removing it is unsafe.",
      choices: ["keep", "replace"],
      default: "keep",
    },
    "redirect-codes": {
      description:
        "`extended` keeps the redirect codes 303, 307 and 308, which not every Gateway has. `core` uses 301 and 302. `auto` keeps them if the Gateway's class is known to have them.",
      choices: ["auto", "core", "extended"],
      default: "auto",
    },
    "ingress-class": { description: "Convert only the Ingresses of this class, and take it to be ingress-nginx's." },
    "http-listener": {
      description: "The Gateway's listener for HTTP, if its file is not in the run. By default, port 80.",
    },
    "https-listener": { description: "The same for HTTPS. By default, port 443." },
  },
  page,
  checks,
  gathers: (has) => (has("Ingress") ? GATHERED : []),
  concerns: isIngress,
  isOld: (resource) =>
    resource.at("spec", "ingressClassName").string === DEFAULT_CLASS ||
    resource
      .at("metadata", "annotations")
      .entries()
      .some(({ key }) => String(key).startsWith(PREFIX)),
  resource(resource, context) {
    if (resource.partial) return;
    const wrong = misspeltOption(context);
    if (wrong) {
      const form = wrong === "gateway" ? "a name, or namespace/name," : "a name";
      const message = `The option ${wrong} of ingress-to-gateway is not valid, so no route is written. Give ${form} in lower case.`;
      context.report(resource.at("kind"), message, { check: "listener", once: true });
    } else if (context.syntax === "helm" && readIngress(resource).unread.length > 0) reportTemplate(resource, context);
    else reportIngress(resource, context);
  },
});

function misspeltOption({ options }: Context): string | undefined {
  return Object.entries(SPELLINGS).find(([name, spelling]) => {
    const value = options[name];
    return value !== undefined && !spelling.test(value);
  })?.[0];
}
