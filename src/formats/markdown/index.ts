import type { Format, FoundYaml, Notice, Region } from "../../engine/format.ts";
import { retirementNotices } from "../../engine/retired.ts";
import type { Cluster } from "../../plugin/index.ts";
import { fencesIn } from "./fences.ts";

const YAML_INFO = /^\{?\.?ya?ml(?![\w+-])/i;
// `...` before `---` is YAML's own end of a document.
const ELISION = /^[ \t]*(?:- +|[\w./-]+: +)?[[(<{]?(?:\.{3,}|…)[\])>}]?[ \t]*(?:#.*)?$(?!\s*---)/m;

/** Fenced `yaml` blocks. An excerpt is not rewritten, because what it leaves out decides how it migrates. */
export const markdown: Format = { findYaml };

function findYaml(text: string, cluster: Cluster): FoundYaml {
  const regions: Region[] = [];
  const notices: Notice[] = [];
  for (const { start, end, language, quoted } of text.includes("apiVersion") ? fencesIn(text) : []) {
    const body = text.slice(start, end);
    if (!YAML_INFO.test(language) || !body.includes("apiVersion")) continue;
    const obstacle = quoted ? "is inside a block quote" : obstacleIn(body);
    if (obstacle) notices.push(...retirementNotices(body, start, cluster, `this block ${obstacle}`));
    else regions.push({ start, end });
  }
  return { regions, notices };
}

function obstacleIn(body: string): string | undefined {
  return ELISION.test(body) ? "leaves parts out" : undefined;
}
