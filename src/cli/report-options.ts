import manifest from "../../package.json" with { type: "json" };
import type { ReportOptions } from "../report/index.ts";
import type { Flags } from "./flags.ts";
import { stderr, stdout } from "./output.ts";
import type { Prepared } from "./prepare.ts";

export function reportOptions(flags: Flags, stdin: boolean, { allSettings }: Prepared): ReportOptions {
  const checks = flags.check || flags["fail-on"] || flags["update-baseline"];
  const pipes = flags.stdout || (stdin && !flags.diff && (flags.format ?? "text") === "text");
  const mode = flags.write ? "write" : checks ? "check" : pipes ? "pipe" : "dry-run";
  return {
    mode,
    failOn: flags["fail-on"],
    failsOnChange: flags.check,
    diff: flags.diff ?? (!stdin && (mode === "dry-run" || mode === "check")),
    target: allSettings[0].cluster.release,
    version: manifest.version,
    transforms: [...new Set(allSettings.flatMap(({ transforms }) => transforms))],
    verbosity: flags.quiet ? "quiet" : flags.verbose ? "verbose" : "normal",
    stdout,
    stderr,
  };
}
