import { createHash } from "node:crypto";
import { jsonText } from "../escape.ts";
import { isWritten } from "../findings.ts";
import { portablePath, repositoryRoot } from "../paths.ts";
import type { ReportFormat } from "../types.ts";
import { messageWithRemedy } from "../words.ts";
import { streamedList } from "./list.ts";

const SEVERITIES = { error: "major", warning: "minor", note: "info" };

/** GitLab's Code Quality report: https://docs.gitlab.com/ci/testing/code_quality/#code-quality-report-format */
export const gitlab: ReportFormat<string> = {
  renderer(options) {
    const root = repositoryRoot();
    return ({ findings }) => {
      const seen = new Map<string, number>();
      return findings.map((finding) => {
        const { file, line, check, object, namespace, field, severity, once, message } = finding;
        const path = portablePath(file, root);
        // GitLab compares branches by fingerprint, so it holds no line. Of equal fingerprints it shows only one.
        const key = JSON.stringify([path, check, namespace, object, field, once && message]);
        seen.set(key, (seen.get(key) ?? 0) + 1);
        return jsonText({
          description: messageWithRemedy(finding, options),
          check_name: check,
          fingerprint: createHash("sha256")
            .update(key + seen.get(key))
            .digest("hex"),
          severity: SEVERITIES[isWritten(finding, options) ? "note" : severity],
          location: { path, lines: { begin: line } },
        });
      });
    };
  },
  printer({ stdout }) {
    const list = streamedList(stdout, "");
    return { add: list.add, end: () => list.end("") };
  },
};
