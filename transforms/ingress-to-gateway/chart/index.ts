// For an Ingress that a chart fills from its values.
import type { Context, Resource } from "../../../src/plugin/index.ts";
import { answerTo, isOff, PREFIX } from "../annotations.ts";
import { namedGateway } from "../convert/listeners.ts";
import { protectionMessage } from "../convert/protections.ts";
import { hasAllCodes } from "../convert/redirect-codes.ts";
import { protectionsOf } from "../nginx/ingress.ts";
import { readTemplate, Unfit } from "./read.ts";
import { FOR_CONTROLLER, ROUTES_START, writeTemplate } from "./write.ts";

export function reportTemplate(resource: Resource, context: Context): void {
  if (resource.source.includes(ROUTES_START)) return;
  const field = resource.at("kind");
  const own = ownRoutes(resource, context);
  if (own) {
    const message = `This chart has its own HTTPRoute template, ${own.file}, so none is added. Before you switch to it, give it this Ingress's hosts, paths and protections.`;
    context.report(field, message, { check: "chart", severity: "note" });
    return;
  }
  try {
    const ingress = readTemplate(resource.source);
    const annotations = ingress.literalAnnotations;
    const [protection] = protectionsOf({ annotations });
    if (protection) {
      context.report(field, protectionMessage(protection), { check: "protection" });
      return;
    }
    for (const [key, value] of annotations) {
      const isPlainRedirect = key === `${PREFIX}ssl-redirect` && /^(?:true|false)$/.test(value);
      const matters =
        new RegExp(FOR_CONTROLLER).test(key) && answerTo(key)?.verdict !== "needless" && !isOff(key, value);
      if (matters && !isPlainRedirect) throw new Unfit(`it sets ${key}`);
    }
    const portNamed = (name: string) => portExpression(name, resource, context);
    const { text, key } = writeTemplate(ingress, {
      gateway: namedGateway(context),
      neighbours: neighboursOf(resource, context),
      portNamed,
      redirectCode: hasAllCodes(context.options, [context.options.class ?? ""]) ? 308 : 301,
    });
    const message = `ingress-nginx was retired in March 2026. Add a template for HTTPRoutes with the same hosts and paths, which is off until ${key}.enabled is set.`;
    context.report(field, message, { check: "chart", safe: [resource.addObject(text, { unconditional: true })] });
  } catch (error) {
    if (!(error instanceof Unfit)) throw error;
    const message = `No HTTPRoute template can be made from this Ingress, since ${error.message}. Write one by hand, or convert the output of helm template.`;
    context.report(field, message, { check: "chart" });
  }
}

function ofChart(kind: string, { file }: Resource, context: Context): Resource[] {
  const templates = /^.*templates[/\\]/s.exec(file)?.[0] ?? file;
  return context.objects(kind).filter((each) => each.file.startsWith(templates));
}

/** A route in another Ingress's file is that one's. */
function ownRoutes(resource: Resource, context: Context): Resource | undefined {
  const others = ofChart("Ingress", resource, context).filter(({ file }) => file !== resource.file);
  return ofChart("HTTPRoute", resource, context).find(({ file }) => !others.some((each) => each.file === file));
}

/** The annotations that the other Ingresses spell out, and the values that they take more from. */
function neighboursOf(resource: Resource, context: Context): string[] {
  const others = ofChart("Ingress", resource, context).filter(({ id }) => id !== resource.id);
  // Routes that an earlier run added follow the Ingress's own text.
  const text = others.map(({ source }) => source.split(ROUTES_START)[0]).join("\n");
  const spelt = text.match(/[a-z.-]*ingress\.kubernetes\.io\/[a-z-]+/g) ?? [];
  const values = [...text.matchAll(/\.Values\.([\w.]*annotations)\b|:=\s*\$?\.Values\.([\w.]*ingress\w*)\s*-?\}\}/gi)];
  // Brackets let any key on the way be missing.
  const operands = values.map(([, path, whole]) =>
    (path ?? whole ?? "").split(".").reduce((outer, key) => `(${outer}.${key})`, ".Values"),
  );
  return [...new Set([...spelt.map((each) => JSON.stringify(each)), ...operands])];
}

/** Only a number or a plain value means the same in another file. */
function portExpression(name: string, resource: Resource, context: Context): string | undefined {
  const ports = ofChart("Service", resource, context)
    .flatMap((service) => service.at("spec", "ports").items())
    .filter((port) => port.at("name").text === name)
    .map((port) => port.at("port").expression ?? port.at("port").text ?? "");
  const [only = "", other] = new Set(ports);
  return other === undefined && /^(?:\d+|\$?\.Values\.[\w.]+)$/.test(only) ? only.replace(/^\./, "$.") : undefined;
}
