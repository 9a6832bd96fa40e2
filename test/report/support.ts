import { FORMATS } from "../../src/report/formats/index.ts";
import { createRenderer, createReporter, loadReportFormat } from "../../src/report/index.ts";
import { applySplices } from "../../src/text/splice.ts";

const formats = Object.fromEntries(
  await Promise.all(FORMATS.map(async (name) => [name, await loadReportFormat(name)])),
);

export function finding(fields = {}) {
  const base = { file: "a.yaml", line: 1, column: 1, transform: "demo", severity: "error", message: "it is wrong" };
  return { ...base, check: fields.transform ?? "demo", fix: null, applied: false, object: "Pod/web", ...fields };
}

export const fixed = (fields = {}) => finding({ fix: "safe", applied: true, ...fields });

/** A result with one change. */
export function result({ file = "a.yaml", original = "a: 1\n", splices = [], findings = [], ...rest } = {}) {
  const change = { splices, findings: findings.filter(({ applied }) => applied), substituted: !!rest.substituted };
  const text = applySplices(original, splices);
  const changes = splices.length > 0 ? [change] : [];
  return {
    file,
    original,
    text,
    findings,
    changes,
    objects: 1,
    checked: 1,
    unchecked: new Map(),
    wouldApply: new Set(),
    ...rest,
  };
}

/** What the reporter prints. `screen` is both streams in order. */
export function report(results, { terminal = false, details = {}, format = "text", facts, ...given } = {}) {
  const chunks = [];
  const stream = (name) => ({ isTTY: terminal, write: (chunk) => chunks.push([name, Buffer.from(chunk)]) });
  const options = {
    mode: "dry-run",
    diff: true,
    target: "1.34",
    version: "1.2.3",
    transforms: [{ name: "demo", description: "Shows things." }],
    stdout: stream("stdout"),
    stderr: stream("stderr"),
    ...given,
  };
  const [render, reporter] = [createRenderer, createReporter].map((create) => create(formats[format], options));
  for (const each of results) {
    // As from another thread.
    const { entries, ...rest } = render(each, details);
    reporter.add(structuredClone({ ...rest, entries: [...entries] }));
  }
  const totals = reporter.end(facts);
  const join = (skipped?: string) => Buffer.concat(chunks.flatMap(([name, bytes]) => (name === skipped ? [] : bytes)));
  const bytes = join("stderr");
  return { totals, bytes, stdout: String(bytes), stderr: String(join("stdout")), screen: String(join()) };
}
