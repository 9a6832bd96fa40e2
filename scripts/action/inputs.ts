// Turns the inputs of action.yml into the command's arguments. No shell sees them, and none can become another flag.
import { refuse } from "../../src/run/errors.ts";

/** Each has its flag's name. */
const SWITCHES = ["strict", "trust-config", "unsafe"];
const VALUES = ["target", "baseline", "config", "only", "skip", "with"];
/** The input, and the flag that each of its lines gives. */
const LISTS = { options: "option", crds: "crds" };

/** --fail-on judges the files as they stand, so it does not go with --write. */
const VERDICTS = new Map([
  ["error", { checking: ["--fail-on=error"], writing: ["--write"] }],
  ["warning", { checking: ["--fail-on=warning"], writing: ["--write", "--max-warnings=0"] }],
  ["never", { checking: ["--keep-going"], writing: ["--write", "--keep-going"] }],
]);

export function readInputs(json: string) {
  const inputs: Record<string, string | null> = JSON.parse(json);
  const text = (name: string) => String(inputs[name] ?? "").trim();
  const lines = (name: string) =>
    text(name)
      .split("\n")
      .flatMap((line) => line.trim() || []);
  const isOn = (name: string) => {
    if (!/^(?:true|false|)$/i.test(text(name))) refuse(`${name} must be true or false, not "${text(name)}".`);
    return text(name).toLowerCase() === "true";
  };

  const failOn = text("fail-on") || "error";
  const verdict = VERDICTS.get(failOn) ?? refuse(`fail-on must be error, warning or never, not "${failOn}".`);
  const flags = [
    ...SWITCHES.filter(isOn).map((name) => `--${name}`),
    ...VALUES.filter(text).map((name) => `--${name}=${text(name)}`),
    ...Object.entries(LISTS).flatMap(([name, flag]) => lines(name).map((line) => `--${flag}=${line}`)),
  ];
  // To the command, a lone hyphen is stdin.
  const paths = lines("paths").map((path) => (path === "-" ? "./-" : path));
  // An expression that gave nothing must not have the whole repository rewritten.
  if (paths.length === 0) refuse("paths is empty. Name a file or a folder, or leave the input out.");
  const writes = isOn("write");
  return {
    folder: text("working-directory") || ".",
    sarifFile: text("sarif-file"),
    writes,
    /** The flags of the run that decides whether the step fails. */
    verdict: writes ? verdict.writing : verdict.checking,
    /** What every run's arguments end with. */
    args: [...flags, "--", ...paths],
  };
}
