import type { Change, Result } from "../../engine/types.ts";
import { positionsIn } from "../../text/lines.ts";
import { jsonText } from "../escape.ts";
import { portablePath, repositoryRoot } from "../paths.ts";
import type { Printer, ReportOptions } from "../types.ts";
import { identity, messageWithObject } from "../words.ts";
import { streamedList } from "./list.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

export function sarifPrinter({ stdout, transforms, version, target }: ReportOptions): Printer {
  const rules = new Map(transforms.map(({ name, description }) => [name, { shortDescription: { text: description } }]));
  const root = repositoryRoot();
  const used = new Set(rules.keys());
  const list = streamedList(stdout, `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"results":`);
  return {
    add(result) {
      for (const { transform } of result.findings) used.add(transform);
      list.add(resultsOf(result, root));
    },
    end() {
      const driver = { name: "manifix", version, rules: [...used].map((id) => ({ id, ...rules.get(id) })) };
      list.end(`,"tool":${jsonText({ driver })},"columnKind":"utf16CodeUnits","properties":${jsonText({ target })}}]}`);
    },
  };
}

function resultsOf({ file, original, findings, changes }: Result, root: string) {
  const artifactLocation = { uri: portablePath(file, root).split("/").map(encodeURIComponent).join("/") };
  const positionOf = positionsIn(original);

  function fixOf({ splices }: Change) {
    const replacements = splices.map(({ start, end, text }) => {
      const [from, to] = [positionOf(start), positionOf(end)];
      const deletedRegion = { startLine: from.line, startColumn: from.column, endLine: to.line, endColumn: to.column };
      return { deletedRegion, insertedContent: { text } };
    });
    return {
      description: { text: "Apply every fix of this document" },
      artifactChanges: [{ artifactLocation, replacements }],
    };
  }

  // A document's fixes build on each other, so they make one SARIF fix, which its first fixed finding carries.
  const carried = new Map<string, Change>();
  for (const change of changes) {
    const first = change.findings.find((finding) => !finding.consequence);
    if (first && !change.substituted) carried.set(identity(first), change);
  }

  return findings.map((finding) => {
    const change = carried.get(identity(finding));
    carried.delete(identity(finding));
    return {
      ruleId: finding.transform,
      level: finding.severity,
      message: { text: plainText(messageWithObject(finding)) },
      locations: [
        { physicalLocation: { artifactLocation, region: { startLine: finding.line, startColumn: finding.column } } },
      ],
      fixes: change && [fixOf(change)],
      properties: { fix: finding.fix },
    };
  });
}

/** In a SARIF message `[text](target)` is a link and `{0}` a placeholder. */
function plainText(message: string): string {
  const unlinked = message.includes("](") ? message.replace(/[\\[\]]/g, "\\$&") : message;
  return unlinked.replace(/[{}]/g, "$&$&");
}
