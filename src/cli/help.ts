import yargs, { type Argv } from "yargs";
import { checksOf } from "../engine/checks.ts";
import { allTransforms, isOptional } from "../run/settings.ts";
import { FLAGS } from "./flags.ts";

const USAGE = `Repairs Kubernetes manifests that a cluster refuses, and keeps every comment.

Usage: manifix [paths] [flags]
With no path, or with -, it reads stdin and writes stdout.`;

const EXITS = `Exit codes:
  0  No error remains
  1  An error remains, or --check, --fail-on or --max-warnings failed
  2  manifix could not run`;

function describe() {
  const cli = yargs()
    .scriptName("manifix")
    .locale("en")
    .usage(USAGE)
    .help(false)
    .version(false)
    .exitProcess(false)
    .wrap(null)
    .command("init", "Write a .manifix.yaml for this folder")
    .command("explain [check or error]", "List the transforms, or explain a check or a cluster's error")
    .command("envsubst [SHELL-FORMAT]", "Stand in for GNU envsubst")
    .command("lsp", "Serve an editor, as a language server")
    .completion("completion", "Print a completion script for bash or zsh")
    .example("manifix k8s/", "Show what would change")
    .example("manifix k8s/ --write", "Fix the files")
    .example("manifix . --fail-on error --strict", "Fail CI on what a cluster would refuse")
    .example("manifix --env < app.yaml | kubectl apply -f -", "Substitute and fix in a pipe")
    .epilogue(EXITS);
  for (const [name, { kind, group, help, short, choices, fallback }] of FLAGS) {
    cli.option(name, {
      type: kind === "switch" ? "boolean" : "string",
      group: `${group}:`,
      // Hiding the types hides yargs's own list of choices too.
      describe: [help, choices && `[${choices.join("|")}]`, fallback && `(default: ${fallback})`]
        .filter(Boolean)
        .join(" "),
      alias: short,
      choices,
    });
  }
  return cli;
}

export async function help(): Promise<string> {
  // yargs 17 has this method, and its type package lacks it.
  const cli = describe() as Argv & { usageConfiguration(config: object): Argv };
  return `${await cli.usageConfiguration({ "hide-types": true }).getHelp()}\n`;
}

/** The script that a shell sources. It calls back with `--get-yargs-completions`. */
export function printCompletionScript(): void {
  describe().showCompletionScript();
}

/** What can follow these words. Nothing lets the shell offer file names. */
export async function completions(words: readonly string[]): Promise<readonly string[]> {
  const [before = "", word = ""] = words.slice(-2);
  const transforms = allTransforms().filter((transform) => before !== "--with" || isOptional(transform));
  if (/^(?:explain|--only|--skip|--with)$/.test(before)) {
    return word.includes("/") ? transforms.flatMap(checksOf).map(({ id }) => id) : transforms.map(({ name }) => name);
  }
  return new Promise((resolve) =>
    describe().getCompletion([...words], (_, found) => resolve(found.filter((word) => !/^--.$/.test(word)))),
  );
}
