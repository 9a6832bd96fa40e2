// Answers the engine's questions about one template.
import type { Template } from "../../engine/template.ts";
import type { Cluster } from "../../plugin/index.ts";
import { startingIn } from "../../text/lines.ts";
import type { Scenario } from "./capabilities.ts";
import { withDeadVersionsMoved } from "./dead-versions.ts";
import { constantOf, Exploration, type Placed } from "./explore.ts";
import { type Member, Release } from "./release.ts";
import { TemplateFile } from "./template-file.ts";

/** Any other condition depends on the values alone. */
const MAY_BE_DECIDED = /Capabilities|include|\$\w|^(?:true|false)$/;

export interface ChartTemplate extends Template {
  /** What an install on the target can render, for each name that the chart has in its release. */
  explorations(): readonly Exploration[];
}

export function templateOf(
  places: readonly [Placed, ...Placed[]],
  cluster: Cluster,
  scenario: Scenario = "install",
): ChartTemplate {
  const [{ release, template }] = places;
  const firstCondition = template.text.search(
    /\{\{-?\s*(?:else\s+)?(?:if|with)\b[^{}]*?(?:Capabilities|include|\$\w|true|false)/,
  );
  let known: Exploration[] | undefined;
  const explorations = () => {
    known ??= places.map((placed) => new Exploration(placed, cluster, scenario));
    return known;
  };
  return {
    explorations,
    decide(condition) {
      if (!MAY_BE_DECIDED.test(condition)) return undefined;
      const verdicts = new Set(explorations().map((each) => each.verdictOn(condition)));
      return verdicts.size === 1 ? [...verdicts][0] : undefined;
    },
    leavesOut({ start, end }) {
      const lines = startingIn(template.typeLines, start, end);
      const mayBeDead = firstCondition >= 0 && lines.some((line) => line.start > firstCondition);
      return mayBeDead && !lines.some((line) => explorations().some((each) => each.reaches(line.start)));
    },
    expand: (text) => release.expand(text),
    constant(text) {
      const [first, ...others] = new Set(places.map((placed) => constantOf(text, placed)));
      return others.length === 0 ? first : undefined;
    },
    afterMove: withDeadVersionsMoved,
  };
}

/** For a template that comes without its chart. */
export function loneTemplate(file: string, text: string, cluster: Cluster): Template {
  const template = new TemplateFile(file, text);
  const release = new Release({
    folder: ".",
    name: "chart",
    metadata: undefined,
    templates: [template],
    ignored: [],
    defaults: { file: "values.yaml", data: undefined },
    dependencies: [],
    files: { read: () => undefined, bytes: () => undefined, list: () => [] },
  });
  return templateOf([{ release, member: release.members[0] as Member, template }], cluster);
}
