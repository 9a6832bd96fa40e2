// The GitHub Action. The command prints one report in a run, so it runs once for each.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { causeOf, refuse } from "../../src/run/errors.ts";
import { readInputs } from "./inputs.ts";

const COMMAND = fileURLToPath(new URL("../../dist/manifix.cjs", import.meta.url));
const NOT_WRITTEN = "> [!NOTE]\n> No file was written. This is what `manifix --write` would do.\n\n";
const INCOMPLETE = "> [!CAUTION]\n> manifix could not finish, so this report is incomplete. See the log.\n\n";

function act(): number {
  const { folder, sarifFile, writes, verdict, args } = readInputs(process.env.MANIFIX_INPUTS ?? "{}");
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse(`working-directory "${folder}" is not a folder.`);
  function run(...flags: string[]) {
    const options = { cwd: folder, encoding: "utf8", maxBuffer: Infinity } as const;
    const { error, status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...flags, ...args], options);
    if (error) throw error;
    return { code: status ?? 2, stdout, stderr };
  }

  // These come first, since a write leaves nothing to report.
  const summary = run("--format=markdown").stdout;
  const sarif = sarifFile || writes ? run("--format=sarif").stdout : "";
  const { code, stdout, stderr } = run("--format=github", ...verdict);
  process.stdout.write(stdout);
  printAsText(stderr);
  if (code > 1) annotate(stderr.match(/^manifix: .*/gm)?.join("\n") ?? "manifix could not run. See the log.");

  const heading = code > 1 ? INCOMPLETE : writes ? "" : NOT_WRITTEN;
  append("GITHUB_STEP_SUMMARY", `${heading}${summary}\n`);
  // Code scanning would close the alerts that an incomplete report lacks.
  const report = code > 1 ? undefined : sarif;
  setOutput("changed", String(writes && !!report && JSON.parse(report).runs[0].properties.summary.changedFiles > 0));
  if (sarifFile && report) {
    const path = resolve(folder, sarifFile);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, report);
    setOutput("sarif-file", path);
  }
  return code;
}

/** The runner obeys commands in the log, and the text may quote a file's name or what a plugin printed. */
function printAsText(text: string): void {
  const token = randomUUID();
  process.stdout.write(`::stop-commands::${token}\n${text.trimEnd()}\n::${token}::\n`);
}

function annotate(message: string): void {
  process.stdout.write(`::error title=manifix::${message.replace(/[%\r\n]/g, encodeURIComponent)}\n`);
}

function setOutput(name: string, value: string): void {
  const delimiter = randomUUID();
  append("GITHUB_OUTPUT", `${name}<<${delimiter}\n${value}\n${delimiter}\n`);
}

function append(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

try {
  process.exitCode = act();
} catch (error) {
  const { path } = error as NodeJS.ErrnoException;
  annotate(path ? `${path}: ${causeOf(error)}` : causeOf(error));
  process.exitCode = 2;
}
