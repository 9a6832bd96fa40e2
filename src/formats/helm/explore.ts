// Follows a template down every branch that some values can make it take.

import type { Cluster } from "../../plugin/index.ts";
import { countWhile, lineStart } from "../../text/lines.ts";
import { remembered } from "../../text/remembered.ts";
import { capabilities, type Scenario } from "./capabilities.ts";
import { type Environment, execute, type Output } from "./go/execute.ts";
import { type Action, type Block, type Branch, type Node, parseTemplate, type Site } from "./go/syntax.ts";
import { combine, either } from "./go/unknown.ts";
import { type GoValue, join, type Origin, Text, toText, Unknown } from "./go/values.ts";
import { contextOf, type Member, type Release } from "./release.ts";
import type { TemplateFile, TypeLine } from "./template-file.ts";

/** One template as part of one release. */
export interface Placed {
  readonly release: Release;
  readonly member: Member;
  readonly template: TemplateFile;
}

/** What an `apiVersion` or a `kind` can be. */
export interface Choices {
  /** None if it is not known, or the line is never rendered. */
  readonly texts: readonly string[];
  readonly origins: readonly Origin[];
  /** Other values than the defaults can make it something else. */
  readonly isOpen: boolean;
  /** Why it is not known. */
  readonly unknown?: string;
}

/** Values that tell a chart about the cluster in place of `.Capabilities`. */
const ABOUT_THE_CLUSTER = /^(?:kube|k8s)\w*Version(?:Override)?$|^apiVersions$/i;
/** Matches the text before the `apiVersion` of a reference to another object, such as a `scaleTargetRef`. */
const REFERENCE = /(?:Ref|References|[tT]arget|[oO]bject):[^:]*(?:\b(?:kind|name):[^:]*)*apiVersion:[^\n]*$/;

export class Exploration {
  /** The strings whose content decides something, or is written elsewhere than as an `apiVersion`. */
  readonly consulted = new Set<Origin>();
  private readonly verdicts = new Map<Branch, boolean | undefined>();
  private readonly outputs = new Map<Action, Output[]>();
  private readonly roots: (readonly Node[])[];
  private readonly verdictsByText = new Map<string, boolean | undefined>();
  /** The branches that are never taken, in order. */
  private readonly dead: readonly Branch[];

  /** Unless it `isThorough`, it executes only what the conditions and the objects' types depend on. */
  constructor(
    private readonly placed: Placed,
    cluster: Cluster,
    scenario: Scenario,
    isThorough = false,
  ) {
    const { release, member, template } = placed;
    const { text, parsed, typeLines } = template;
    const consult = (origins: readonly Origin[]) => {
      for (const origin of origins) this.consulted.add(origin);
    };
    const isType = ({ start, end }: Site) =>
      (typeLines[countWhile(typeLines, (line) => line.end <= start)]?.start ?? end) < end;
    const environment: Environment = {
      explores: true,
      namedTemplate: release.namedTemplate,
      isFixed: (key) => ABOUT_THE_CLUSTER.test(key),
      wants: (action) => isThorough || isType(action) || template.mayBearOnConditions(action),
      onInspect: consult,
      onBranch: (branch, truth) => {
        record(this.verdicts, branch, truth);
        record(this.verdictsByText, branch.condition, truth);
        return truth;
      },
      onOutput: (action, output) => {
        if (isType(action)) remembered(this.outputs, action, () => []).push(output);
        else if (
          isThorough &&
          !REFERENCE.test(text.slice(Math.max(0, lineStart(text, action.start) - 200), action.start))
        )
          consult(optionsOf(output).flatMap(({ origins }) => origins));
      },
    };
    const objects = template.definitions.filter((definition) => isType(definition));
    this.roots = [parsed?.nodes ?? [], ...objects.map(({ nodes }) => nodes)];
    const known = capabilities(cluster, scenario, new Unknown("an API that is not built in"), consult);
    for (const nodes of this.roots)
      execute(nodes, contextOf(member, template, release.openValues(member), known), environment);
    const deadIn = (nodes: readonly Node[]): Branch[] =>
      nodes.flatMap((node) =>
        node.type === "block" ? node.branches.flatMap((each) => (this.isLive(each) ? deadIn(each.nodes) : each)) : [],
      );
    this.dead = this.roots.flatMap(deadIn).sort((a, b) => a.start - b.start);
  }

  /** Undefined unless the condition has the same outcome wherever it is written. */
  verdictOn(condition: string): boolean | undefined {
    return this.verdictsByText.get(condition);
  }

  /** Whether some values make the template render what is at an offset. */
  reaches(offset: number): boolean {
    return offset >= (this.dead[countWhile(this.dead, ({ start }) => start <= offset) - 1]?.end ?? 0);
  }

  choicesOf(line: TypeLine): Choices {
    if (!this.reaches(line.start)) return { texts: [], origins: [], isOpen: false };
    const output = this.written(this.roots.flat(), line);
    const options = optionsOf(output);
    const unknown =
      output instanceof Unknown && !output.options ? output.cause : options.find((each) => each.unknown)?.unknown;
    const texts = options.map(({ value }) => value.trim().replace(/^(["'])(.*)\1$/, "$2")).filter(Boolean);
    return {
      texts: unknown ? [] : [...new Set(texts)],
      origins: options.flatMap(({ origins }) => origins),
      isOpen: output instanceof Unknown && output.open,
      ...((unknown || texts.length === 0) && { unknown: unknown ?? "a value that has no default" }),
    };
  }

  private isLive(branch: Branch): boolean {
    return this.verdicts.has(branch) && this.verdicts.get(branch) !== false;
  }

  /** What the part of some nodes that stands in a line's value writes. */
  private written(nodes: readonly Node[], line: Site): GoValue {
    const parts = nodes.flatMap((node): GoValue[] => {
      if (node.type === "block") return this.writtenBy(node, line);
      if (!("start" in node) || !overlaps(node, line)) return [];
      if (node.type === "action") return [either(this.outputs.get(node) ?? [Text.of("")], "a loop")];
      const [start, end] = [Math.max(node.start, line.start), Math.min(node.end, line.end)];
      const text = this.placed.template.text.slice(start, end);
      return [Text.of(text, [{ ...node, start, end, text }])];
    });
    return combine(parts, (all) => join(all.map(toText)), true);
  }

  private writtenBy({ branches }: Block, line: Site): GoValue[] {
    const around = branches.find(({ start, end }) => start < line.start && line.start < end);
    if (around) return [this.written(around.nodes, line)];
    if (!branches.some((branch) => overlaps(branch, line))) return [];
    const live = branches.filter((branch) => this.isLive(branch));
    const mayTakeNone = !live.some((branch) => this.verdicts.get(branch));
    return [
      either(
        [...live.map(({ nodes }) => this.written(nodes, line)), ...(mayTakeNone ? [Text.of("")] : [])],
        "the values",
      ),
    ];
  }
}

/** What some template text renders to, if the chart's own files settle that. */
export function constantOf(text: string, { release, member, template }: Placed): string | undefined {
  const nodes = parseTemplate("", text)?.nodes;
  if (!nodes?.every(({ type }) => type === "text" || type === "action")) return undefined;
  const outputs = new Map<Node, Output>();
  const context = contextOf(member, template, release.openValues(member), new Unknown("the cluster"));
  execute(nodes, context, {
    explores: true,
    namedTemplate: release.namedTemplate,
    onOutput: (action, output) => outputs.set(action, output),
  });
  const whole = join(nodes.map((node) => (node.type === "text" ? node.text : toText(outputs.get(node) ?? ""))));
  return whole.unknown === undefined && member.chart.metadata !== undefined
    ? whole.value.replace(/^"([^"\\]*)"$/, "$1")
    : undefined;
}

/** Outcomes that differ make a verdict unknown. */
function record<Key>(verdicts: Map<Key, boolean | undefined>, key: Key, truth: boolean | undefined): void {
  verdicts.set(key, verdicts.has(key) && verdicts.get(key) !== truth ? undefined : truth);
}

function optionsOf(value: GoValue): Text[] {
  return (value instanceof Unknown ? (value.options ?? []) : [value]).map(toText);
}

function overlaps(first: Omit<Site, "file">, second: Omit<Site, "file">): boolean {
  return first.start < second.end && second.start < first.end;
}
