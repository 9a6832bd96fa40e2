// Runs the steps of action.yml as GitHub's runner does.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { project } from "./command.ts";
import { ROOT } from "./docs.ts";

export const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

export function runAction(workspace: string, given = {}, { checkout = ROOT, env = {} } = {}) {
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default ?? ""]);
  const contexts = { "toJSON(inputs)": JSON.stringify({ ...Object.fromEntries(defaults), ...given }, null, 2) };
  const evaluate = (text, values) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => values[expression] ?? "");
  const temporary = project({ output: "", summary: "" });
  let [status, log] = [0, ""];
  for (const step of ACTION.runs.steps) {
    if (status !== 0) break;
    temporary.write("step.sh", evaluate(step.run, contexts));
    const result = spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", temporary.path("step.sh")], {
      cwd: workspace,
      encoding: "utf8",
      env: {
        PATH: process.env.PATH,
        ...env,
        GITHUB_ACTION_PATH: checkout,
        GITHUB_WORKSPACE: workspace,
        GITHUB_OUTPUT: temporary.path("output"),
        GITHUB_STEP_SUMMARY: temporary.path("summary"),
        ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, evaluate(value, contexts)])),
      },
    });
    [status, log] = [result.status, log + result.stdout + result.stderr];
  }

  const set = [...temporary.read("output").matchAll(/^(.+?)<<(.+)\n([\s\S]*?)\n\2\n/gm)];
  const steps = Object.fromEntries(set.map(([, name, , value]) => [`steps.run.outputs.${name}`, value]));
  const outputs = Object.entries(ACTION.outputs).map(([name, { value }]) => [name, evaluate(value, steps)]);
  const obeyed = log.replace(/^::stop-commands::(.+)\n[\s\S]*?^::\1::\n/gm, "");
  return {
    status,
    log,
    /** The lines that the runner would take for commands. */
    commands: obeyed.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line)),
    summary: temporary.read("summary"),
    outputs: Object.fromEntries(outputs),
  };
}
