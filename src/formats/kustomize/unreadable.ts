// A kustomization that is not YAML. It often has no `kind`, so nothing else would take it for a file worth a finding.
import { posix } from "node:path";
import { fixText } from "../../engine/fix.ts";
import type { FileGroup, Notice, Workspace } from "../../engine/format.ts";
import { withNotices } from "../../engine/result.ts";
import type { Settings } from "../../engine/types.ts";
import { Document } from "../../yaml/document.ts";
import { ReadError } from "../../yaml/errors.ts";
import { ropeOf } from "../../yaml/index.ts";
import { splitDocuments } from "../../yaml/read/split.ts";
import { KUSTOMIZATION_NAMES } from "./model.ts";

interface UnreadableKustomization extends FileGroup {
  /** Each word of its text, taken as a path. Its bases are among them. */
  readonly mentions: ReadonlySet<string>;
}

export function unreadableKustomizations(
  workspace: Workspace,
  readable: ReadonlySet<string>,
): UnreadableKustomization[] {
  const others = workspace.files.filter(
    (file) => KUSTOMIZATION_NAMES.includes(posix.basename(file)) && !readable.has(file),
  );
  return others.flatMap((file) => {
    const text = workspace.read(file) ?? "";
    const notice = noticeFor(text);
    if (!notice) return [];
    const words = text.match(/[\w./-]+/g) ?? [];
    const mentions = new Set(words.map((word) => posix.join(posix.dirname(file), word, ".")));
    const fix = (settings: Settings) => {
      const result = fixText({ file, text }, settings);
      // With its variables filled in, it may be good YAML.
      return [result.findings.length + result.changes.length > 0 ? result : withNotices(result, [notice], settings)];
    };
    return [{ files: [file], fix, mentions }];
  });
}

function noticeFor(text: string): Notice | undefined {
  for (const { start, end } of splitDocuments(text)) {
    try {
      new Document(ropeOf(text.slice(start, end)).text);
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      const offset = start + error.offset;
      if (!/\{\{|\{%|\$\{/.test(text))
        return { offset, topic: "invalid-yaml", severity: "error", message: error.message };
      const message = "This kustomization is not YAML until its placeholders are filled in, so it is not checked.";
      return { offset, topic: "unreadable-template", severity: "note", message };
    }
  }
  return undefined;
}
