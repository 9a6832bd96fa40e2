import type { FoundYaml, Notice, Region } from "../../engine/format.ts";
import type { Cluster } from "../../plugin/index.ts";
import { lineStart, nextLineStart } from "../../text/lines.ts";
import { quotedVersions } from "../quoted.ts";
import { childrenOfType, type Node } from "./syntax.ts";

export const RECREATION =
  "Terraform may recreate the object, and recreating a CRD deletes its resources. Read the plan.";
const MIXED = "This heredoc holds more than YAML manifests, so migrate it by hand.";

export function readHeredocs(root: Node, text: string, cluster: Cluster): FoundYaml {
  const regions: Region[] = [];
  const notices: Notice[] = [];
  let end = 0;
  for (const heredoc of root.descendantsOfType("heredoc_template")) {
    const [opening, closing] = childrenOfType(heredoc, "heredoc_identifier");
    // One inside another's interpolation is part of that placeholder.
    if (!opening || !closing || heredoc.startIndex < end) continue;
    const start = nextLineStart(text, opening.endIndex);
    end = lineStart(text, closing.endIndex);
    const body = text.slice(start, end);
    if (holdsManifests(body)) regions.push({ start, end, syntax: "terraform", unsafe: RECREATION });
    else notices.push(...quotedVersions(body, start, cluster, MIXED, "warning"));
  }
  return { regions, notices };
}

/** Heredocs also hold scripts, policies and chart values, any of which may quote a manifest. */
function holdsManifests(body: string): boolean {
  const [, indent, first] = /^( *)(?![\s#]|[$%]\{)(.+)/m.exec(body) ?? [];
  if (first === undefined || /^ *\t+\S/.test(body)) return false;
  if (first.startsWith("{")) return /"apiVersion"\s*:/.test(body);
  const startsAsYaml = /^(---|["']?[\w.-]+["']?:(\s|$))/.test(first);
  return startsAsYaml && new RegExp(`^${indent}["']?apiVersion["']?:`, "m").test(body);
}
