import { UsageError } from "../run/errors.ts";
import type { FlagName, Flags } from "./flags.ts";

const EXCLUSIVE: readonly (readonly FlagName[])[] = [
  ["write", "check", "stdout", "list-vars"],
  ["diff", "stdout", "list-vars"],
  ["write", "fail-on", "stdout", "list-vars", "update-baseline"],
  ["fail-on", "keep-going"],
  ["update-baseline", "check"],
  ["update-baseline", "diff"],
  ["update-baseline", "format"],
  ["baseline", "no-baseline"],
  ["quiet", "verbose"],
  ["config", "no-config"],
];

export function readsStdin(paths: readonly string[]): boolean {
  return paths.length === 0 || paths.includes("-");
}

export function substitutes(flags: Flags): boolean {
  return Boolean(flags.env || flags.dotenv || flags.set);
}

/** Refuses flags that contradict each other or would do nothing, before anything is read. */
export function checkUsage(flags: Flags, paths: readonly string[]): void {
  const refuseIf = (condition: unknown, message: string) => {
    if (condition) throw new UsageError(message);
  };
  for (const names of EXCLUSIVE) {
    const [first, second] = names.filter((name) => flags[name]);
    refuseIf(second, `--${first} and --${second} cannot be used together`);
  }
  const stdin = readsStdin(paths);
  const { format = "text" } = flags;
  const rival = flags.diff ? "--diff" : flags.stdout && "--stdout";
  refuseIf(format !== "text" && rival, `--format ${format} and ${rival} would both print on stdout: choose one`);
  refuseIf(stdin && paths.length > 1, "- stands for stdin, and cannot be given with other paths");
  refuseIf(stdin && flags.write, "--write needs a file or a folder, such as: manifix . --write");
  refuseIf(!stdin && flags["stdin-filename"], "--stdin-filename names stdin, and cannot be given with paths");
  refuseIf(stdin && flags["update-baseline"], "--update-baseline needs paths, such as: manifix . --update-baseline");
  refuseIf(flags.interactive && !flags.write, "--interactive needs --write, so that the fixes you accept are saved");
  refuseIf(!/^\d+$/.test(flags["max-warnings"] ?? "0"), "--max-warnings needs a whole number, such as 0");
  refuseIf(!/^[1-9]\d*$/.test(flags.jobs ?? "1"), "--jobs needs a whole number of 1 or more");
  refuseIf(flags["cache-location"] && !flags.cache, "--cache-location needs --cache");
  refuseIf(
    flags.write && substitutes(flags) && !flags["overwrite-templates"],
    "--write would replace the variables in your templates with their values, which may be secrets: " +
      "use --stdout, or add --overwrite-templates",
  );
  for (const name of ["vars", "unset"]) {
    const idle = name in flags && !substitutes(flags) && !flags["list-vars"];
    refuseIf(idle, `--${name} needs variables to substitute: add --env, --dotenv or --set`);
  }
}
