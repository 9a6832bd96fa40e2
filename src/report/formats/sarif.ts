import type { Change, Result } from "../../engine/types.ts";
import { positionsIn } from "../../text/lines.ts";
import { jsonText } from "../escape.ts";
import { checksById, identity, isSecret } from "../findings.ts";
import { portablePath, repositoryRoot } from "../paths.ts";
import { summaryData } from "../summary.ts";
import type { ReportFormat, ReportOptions } from "../types.ts";
import { wholeMessage } from "../words.ts";
import { streamedList } from "./list.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

export const sarif: ReportFormat<{ readonly ruleId: string; readonly json: string }> = {
  renderer() {
    const root = repositoryRoot();
    return (result) => resultsOf(result, root).map((each) => ({ ruleId: each.ruleId, json: jsonText(each) }));
  },
  printer({ stdout, transforms, version, target }) {
    const rules = rulesOf(transforms);
    const list = streamedList(stdout, `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"results":`);
    return {
      add(entries) {
        const all = [...entries];
        for (const { ruleId } of all) if (!rules.has(ruleId)) rules.set(ruleId, {});
        list.add(all.map(({ json }) => json));
      },
      end(totals) {
        const tool = { driver: { name: "manifix", version, rules: [...rules].map(([id, rule]) => ({ id, ...rule })) } };
        const properties = { target, summary: summaryData(totals, target) };
        list.end(`,"tool":${jsonText(tool)},"columnKind":"utf16CodeUnits","properties":${jsonText(properties)}}]}`);
      },
    };
  },
};

function rulesOf(transforms: ReportOptions["transforms"]): Map<string, object> {
  const rules = new Map<string, object>();
  for (const { name, description } of transforms) rules.set(name, { shortDescription: { text: description } });
  for (const [id, { description, details, source, severity = "warning" }] of checksById(transforms)) {
    rules.set(id, {
      shortDescription: { text: description },
      help: details && { text: details, markdown: details },
      helpUri: source,
      defaultConfiguration: { level: severity },
    });
  }
  return rules;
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
    const mayHoldSecret = change.substituted || change.findings.some(({ object }) => isSecret(object));
    if (first && !mayHoldSecret) carried.set(identity(first), change);
  }

  return findings.map((finding) => {
    const change = carried.get(identity(finding));
    carried.delete(identity(finding));
    return {
      ruleId: finding.check,
      level: finding.severity,
      message: { text: plainText(wholeMessage(finding)) },
      locations: [
        { physicalLocation: { artifactLocation, region: { startLine: finding.line, startColumn: finding.column } } },
      ],
      fixes: change && [fixOf(change)],
      properties: { fix: finding.fix, transform: finding.transform },
    };
  });
}

/** In a SARIF message `[text](target)` is a link and `{0}` a placeholder. */
function plainText(message: string): string {
  const unlinked = message.includes("](") ? message.replace(/[\\[\]]/g, "\\$&") : message;
  return unlinked.replace(/[{}]/g, "$&$&");
}
