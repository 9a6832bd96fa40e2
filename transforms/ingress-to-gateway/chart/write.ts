// The HTTPRoute template for an Ingress template.
import { ANSWERS, PREFIX } from "../annotations.ts";
import { PRIVATE } from "../nginx/class.ts";
import type { Named } from "../nginx/ingress.ts";
import type { Block, Entry } from "./outline.ts";
import { bare, type IngressTemplate, type PathTemplate, type RuleTemplate, Unfit } from "./read.ts";

interface Target {
  /** The Gateway for when the values name none. */
  readonly gateway: Named | undefined;
  /** The status of the redirect to HTTPS, for when the values give none. */
  readonly redirectCode: number;
  /** Operands that hold the annotations of the chart's other Ingresses. */
  readonly neighbours: readonly string[];
  /** The expression for the number of a named port, if the chart's Services give one. */
  portNamed(name: string): string | undefined;
}

/** The main protections, under whichever prefix the controller was given. Go and JavaScript read these patterns alike. */
const RENAMED_GUARD = "[a-z0-9.-]+/(auth-(type|url|tls-secret)|[a-z]+-source-range|limit-rp[sm]|[a-z]+-snippet)";
/** The annotations that some Ingress controller acts on. */
export const FOR_CONTROLLER = `[a-z.-]*(ingress.kubernetes.io|nginx.(org|com)|haproxy.org|konghq.com)/[a-zA-Z0-9._-]+|${RENAMED_GUARD}`;

/** Declares the routes' settings. It also shows a later run where the routes that were added begin. */
export const ROUTES_START = "$httpRoute :=";

/** Inside a loop, this gives `.` the meaning that it has at the top of the file. */
const ROOT: Block = { keyword: "with", pipeline: "$", opening: ["with $"], declarations: [] };

const action = (text: string) => `{{- ${text} }}`;

/** `key` is where the template's settings are among the values. */
export function writeTemplate(ingress: IngressTemplate, target: Target): { text: string; key: string } {
  const { key, conditions } = switchOf(ingress);
  const body = [
    parentLine(key, target),
    ...guardLines(ingress, key),
    ...classLines(ingress, key, target),
    ...neighbourLines(key, target),
    ...(ingress.hasTls ? [action(`$httpsOnly := ${redirectTest(ingress)}`)] : []),
    action("$routeCount := 0"),
    ...ingress.rules.flatMap((rule) => within(rule.blocks, routeLines(ingress, rule, key, target))),
  ];
  // Brackets make a missing key read as off.
  const enabled = `(.Values.${key}).enabled`;
  const declarations = ingress.blocks.flatMap((block) => block.declarations);
  const lines = [
    `{{- /* HTTPRoutes for the Ingress above. Set ${key}.enabled, and ${key}.parentRefs to the Gateways. */}}`,
    action(`if ${conditions.length > 0 ? `and ${conditions.join(" ")} ${enabled}` : enabled}`),
    action(`${ROUTES_START} .Values.${key}`),
    // This keeps what follows out of the Ingress's document, for whatever reads the template without values.
    "---",
    ...needed(declarations, body),
    ...body,
    action("end"),
  ];
  const text = `${lines.join("\n")}\n`;
  const changing = [...ingress.reassigned].find((name) => uses(text, name));
  if (changing) throw new Unfit(`${changing} changes its value on the way`);
  return { text, key };
}

/** The routes get a switch beside that of the Ingress, and keep its other conditions. */
function switchOf({ blocks }: IngressTemplate): { key: string; conditions: string[] } {
  const declared = blocks.flatMap(({ declarations }) => declarations);
  const written = (term: string) =>
    term.replace(
      /^\$\w+/,
      (name) => declared.find((each) => each.startsWith(`${name} `))?.replace(/^.*?:=\s*/, "") ?? name,
    );
  const terms = blocks.slice(1).flatMap(({ pipeline }) => {
    const words = pipeline
      .replace(/^and\s+/, "")
      .replace(/\(([\w$.]+)\)(?!\.)/g, "$1")
      .split(/\s+/);
    return words.every((word) => /^[$.][\w.]*$/.test(word)) ? words.map(written) : [`(${pipeline})`];
  });
  const own = terms.filter((term) => /ingress/i.test(term));
  const path = own.map((term) => /^\$?\.Values\.([\w.]+)\.enabled?$/i.exec(term)?.[1]).findLast(Boolean);
  const key = path ? `${path}.httpRoute`.replace(/(?<=^|\.)ingress\.(?=httpRoute$)/i, "") : "httpRoute";
  const conditions = terms.filter((term) => !own.includes(term));
  if (conditions.some((term) => /\$\w/.test(term))) throw new Unfit("the condition around it uses a variable");
  return { key, conditions };
}

function parentLine(key: string, { gateway }: Target): string {
  const fields = Object.entries(gateway ?? {}).flatMap((entry) =>
    entry[1] ? entry.map((each) => JSON.stringify(each)) : [],
  );
  const otherwise = gateway
    ? `default (list (dict ${fields.join(" ")}))`
    : `default "" | required "Set ${key}.parentRefs to the Gateways that the routes attach to."`;
  return action(`$parentRefs := $httpRoute.parentRefs | ${otherwise}`);
}

/** The values are not known here, so it is Helm that refuses to render routes that would lack something. */
function guardLines({ annotations, gaps }: IngressTemplate, key: string): string[] {
  const refusal =
    'fail "These values give the Ingress paths or a default backend that the HTTPRoutes lack. Add them to the template."';
  const gapLines = gaps.flatMap(({ blocks }) => within(blocks, [action(refusal)]));
  if (annotations.length === 0) return gapLines;
  const needless = ANSWERS.filter(({ verdict }) => verdict === "needless").flatMap(({ names }) => names.split(" "));
  const harmless = ["ssl-redirect", ...new Set(needless.map((name) => name.replace(/.*buffer.*/, ".*-buffer.*")))];
  return [
    action(`$ingressAnnotations := toYaml (list ${annotations.join(" ")})`),
    action(`range regexFindAll "${FOR_CONTROLLER}" $ingressAnnotations -1`),
    action(
      `if not (or (regexMatch "/(${harmless.join("|")})$" .) (has . ($httpRoute.replacedAnnotations | default list)))`,
    ),
    action(
      `fail (printf "The HTTPRoutes would lack what %s does. Replace it, with ${key}.filters or a policy of the Gateway, then list it in ${key}.replacedAnnotations." .)`,
    ),
    action("end"),
    action("end"),
    ...gapLines,
  ];
}

/** The Gateway of the option was not chosen for an Ingress that the values keep private. */
function classLines({ className, annotations }: IngressTemplate, key: string, { gateway }: Target): string[] {
  if (!gateway || (!className && annotations.length === 0)) return [];
  const inAnnotations = annotations.length > 0 ? '(regexFind "ingress.class: .*" $ingressAnnotations)' : '""';
  const isPrivate = `(regexMatch ${JSON.stringify(PRIVATE.source)} (print ${className ?? '""'} " " ${inAnnotations}))`;
  return [
    action(`if and (not $httpRoute.parentRefs) ${isPrivate}`),
    action(`fail "The Ingress's class looks private. Set ${key}.parentRefs to a Gateway that is private too."`),
    action("end"),
  ];
}

/** A route for `/` would also get the requests of a protected Ingress below it. */
function neighbourLines(key: string, { neighbours }: Target): string[] {
  if (neighbours.length === 0) return [];
  const protection = `[a-z.-]*ingress.kubernetes.io/[a-z-]*(auth|snippet|limit|source-range|modsecurity|owasp)[a-z-]*|${RENAMED_GUARD}`;
  const message = `Another Ingress of this chart has %s, and these HTTPRoutes may get its requests. Give it a protected route or a host of its own, then list that annotation in ${key}.replacedAnnotations.`;
  return [
    action(`range regexFindAll "${protection}" (toYaml (list ${neighbours.join(" ")})) -1`),
    action("if not (has . ($httpRoute.replacedAnnotations | default list))"),
    action(`fail (printf "${message}" .)`),
    action("end"),
    action("end"),
  ];
}

function redirectTest({ hasTls, annotations, literalAnnotations }: IngressTemplate): string {
  if (literalAnnotations.get(`${PREFIX}ssl-redirect`) === "false") return "false";
  const isWanted = `(not (regexMatch "${PREFIX}ssl-redirect: .?false" $ingressAnnotations))`;
  return `and ${hasTls} ${annotations.length > 0 ? isWanted : "true"}`;
}

function routeLines(ingress: IngressTemplate, rule: RuleTemplate, key: string, target: Target): string[] {
  const header = (suffix: string, parent: string) => [
    "---",
    "apiVersion: gateway.networking.k8s.io/v1",
    "kind: HTTPRoute",
    "metadata:",
    ...within(
      [ROOT],
      [
        `  name: {{ ${bare(ingress.name)} }}-{{ $routeCount }}${suffix}`,
        ...entryLines(ingress.metadata, ingress.blocks, "  "),
      ],
      "  ",
    ),
    "spec:",
    "  parentRefs:",
    `    ${action("range $parentRefs")}`,
    `    - {{ ${parent} }}`,
    `    ${action("end")}`,
    `  ${action("with $routeHost")}`,
    "  hostnames:",
    "    - {{ . | quote }}",
    `  ${action("end")}`,
    "  rules:",
  ];
  const redirect = [
    action("if $redirects"),
    ...header("-https-redirect", 'merge (dict "port" 80) (omit . "sectionName") | toJson'),
    "    - filters:",
    "        - type: RequestRedirect",
    "          requestRedirect:",
    "            scheme: https",
    `            statusCode: {{ $httpRoute.redirectCode | default ${target.redirectCode} }}`,
    action("end"),
  ];
  return [
    action("$routeCount = add1 $routeCount"),
    action(`$routeHost := ${rule.host ?? '""'} | default ""`),
    ...(ingress.hasTls ? [action("$redirects := and $httpsOnly $routeHost")] : []),
    ...header(
      "",
      ingress.hasTls ? 'ternary . (merge (dict) . (dict "port" 443)) (not $redirects) | toJson' : "toJson .",
    ),
    ...rule.paths.flatMap((path) => within(path.blocks, pathLines(path, key, target), "    ")),
    ...(ingress.hasTls ? redirect : []),
  ];
}

function entryLines(entries: readonly Entry[], outer: readonly Block[], indent: string): string[] {
  return entries.flatMap(({ key, value, children, blocks }) => {
    const pipeline = value.replace(/^template\b/, "include").replace(/ *\| *n?indent \d+/, "");
    const trimmed = /nindent/.test(value) ? pipeline : `${pipeline} | trim`;
    const fragment = value.includes("{{") ? value : action(`${trimmed} | nindent ${indent.length}`);
    const line = indent + (key === undefined ? fragment : `${key}: ${value}`.trimEnd());
    return within(blocks.slice(outer.length), [line, ...entryLines(children, blocks, `${indent}  `)], indent);
  });
}

function pathLines({ path, pathType, service, port, isNumber }: PathTemplate, key: string, target: Target): string[] {
  const literal = (expression = '""') => (expression.startsWith('"') ? String(JSON.parse(expression)) : undefined);
  const type =
    literal(pathType)?.replace(/^(?!Exact$).*/, "PathPrefix") ??
    `{{ eq (toString ${pathType}) "Exact" | ternary "Exact" "PathPrefix" }}`;
  // The usual pattern for a rewrite is a prefix, and the rewrite itself goes in the values' filters.
  const value = !path || path === '"/"' ? "/" : `{{ ${path} | default "/" | trimSuffix "(/|$)(.*)" | quote }}`;
  const known = isNumber ? (literal(port) ?? port) : literal(port) && target.portNamed(literal(port) ?? "");
  const asked = `$httpRoute.servicePort | default ${port} | int | default "" | required "A route needs the number of the Service's port. Set ${key}.servicePort."`;
  return [
    "    - matches:",
    "        - path:",
    `            type: ${type}`,
    `            value: ${value}`,
    `      ${action("with $httpRoute.filters")}`,
    "      filters:",
    `        ${action("toYaml . | nindent 8")}`,
    `      ${action("end")}`,
    "      backendRefs:",
    `        - name: {{ ${bare(service)} }}`,
    `          port: {{ ${known ? bare(known) : asked} }}`,
  ];
}

function within([block, ...rest]: readonly Block[], lines: readonly string[], indent = ""): string[] {
  if (!block) return [...lines];
  const inner = within(rest, lines, indent);
  const opening = [...block.opening.map(action), ...needed(block.declarations, inner)];
  return [...opening.map((line) => indent + line), ...inner, indent + action("end")];
}

/** The declarations that the lines use, directly or through each other. */
function needed(declarations: readonly string[], lines: readonly string[]): string[] {
  const kept: string[] = [];
  for (const declaration of declarations.toReversed()) {
    const name = /^\$\w+/.exec(declaration)?.[0] ?? "";
    if (uses([...kept, ...lines].join("\n"), name)) kept.unshift(action(declaration));
  }
  return kept;
}

function uses(text: string, variable: string): boolean {
  return new RegExp(`\\${variable}\\b`).test(text);
}
