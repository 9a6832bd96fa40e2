import type { Format, FoundYaml, Region } from "../../engine/format.ts";
import type { Cluster } from "../../plugin/index.ts";
import { quotedOutside, quotedVersions } from "../quoted.ts";
import { fencesIn } from "./fences.ts";

const YAML_INFO = /^\{?\.?ya?ml(?![\w+-])/i;
// `...` before `---` is YAML's own end of a document.
const ELISION = /^[ \t]*(?:- +|[\w./-]+: +)?[[(<{]?(?:\.{3,}|…)[\])>}]?[ \t]*(?:#.*)?$(?!\s*---)/m;

/** Fenced `yaml` blocks. An excerpt is not rewritten, because what it leaves out decides how it migrates. */
export const markdown: Format = { findYaml };

function findYaml(text: string, cluster: Cluster): FoundYaml {
  const fences = text.includes("apiVersion") ? fencesIn(text).filter(({ language }) => YAML_INFO.test(language)) : [];
  const regions: Region[] = [];
  const notices = quotedOutside(text, fences, cluster, "Only yaml blocks are rewritten, so migrate this by hand.");
  for (const { start, end, quoted } of fences) {
    const body = text.slice(start, end);
    if (!body.includes("apiVersion")) continue;
    const obstacle = quoted ? "is inside a block quote" : ELISION.test(body) && "leaves parts out";
    const advice = `This block ${obstacle}, so migrate it by hand.`;
    if (obstacle) notices.push(...quotedVersions(body, start, cluster, advice, "warning"));
    else regions.push({ start, end, incomplete: true });
  }
  return { regions, notices };
}
