import yargs, { type Argv } from "yargs";
import { allTransforms } from "../run/settings.ts";
import { FLAGS, type Flag } from "./flags.ts";

const USAGE = `Repairs Kubernetes manifests that a cluster refuses, and keeps every comment.

Usage: manifix [paths] [flags]
With no path, or with -, it reads stdin and writes stdout.`;

const EXITS = `Exits: 0 no error remains, 1 an error remains or --check found a change, 2 it could not run.`;

function describe() {
  const names = allTransforms().map(({ name }) => name);
  const cli = yargs()
    .scriptName("manifix")
    .locale("en")
    .usage(USAGE)
    .help(false)
    .version(false)
    .exitProcess(false)
    .wrap(null)
    .command("explain [transform or error]", "List the transforms, or explain one")
    .command("envsubst [SHELL-FORMAT]", "Stand in for GNU envsubst")
    .completion("completion", "Print a completion script for bash or zsh")
    .example("manifix k8s/", "Show what would change")
    .example("manifix k8s/ --write", "Fix the files")
    .example("manifix --env < app.yaml | kubectl apply -f -", "Substitute and fix in a pipe")
    .epilogue(EXITS);
  for (const [name, { kind, group, help, short, choices }] of Object.entries<Flag>(FLAGS)) {
    cli.option(name, {
      type: kind === "switch" ? "boolean" : "string",
      group: `${group}:`,
      describe: help,
      alias: short,
      choices,
    });
  }
  return { cli, names };
}

export async function help(): Promise<string> {
  // yargs 17 has this method, and its type package lacks it.
  const cli = describe().cli as Argv & { usageConfiguration(config: object): Argv };
  return `${await cli.usageConfiguration({ "hide-types": true }).getHelp()}\n`;
}

/** The script that a shell sources. It calls back with `--get-yargs-completions`. */
export function printCompletionScript(): void {
  describe().cli.showCompletionScript();
}

/** What can follow these words. Nothing lets the shell offer file names. */
export async function completions(words: readonly string[]): Promise<readonly string[]> {
  const { cli, names } = describe();
  if (/^(?:explain|--only|--skip)$/.test(words.at(-2) ?? "")) return names;
  return new Promise((resolve) =>
    cli.getCompletion([...words], (_, found) => resolve(found.filter((word) => !/^--.$/.test(word)))),
  );
}
