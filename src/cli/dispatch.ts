import manifest from "../../package.json" with { type: "json" };
import { isTerminal, say, stdout } from "./output.ts";
import { parse } from "./parse.ts";

/** Runs the command, and returns its exit code. */
export async function dispatch(args: readonly string[]): Promise<number> {
  // It has GNU's flags, not ours.
  if (args[0] === "envsubst") return (await import("./envsubst.ts")).runEnvsubst(args.slice(1));
  if (args[0] === "--get-yargs-completions") {
    const words = await (await import("./help.ts")).completions(args.slice(1));
    return print(words.map((word) => `${word}\n`).join(""));
  }

  const { flags, paths, command } = parse(args);
  if (flags.version) return print(`${manifest.version}\n`);
  if (flags.help || (paths.length === 0 && !flags.write && isTerminal(0))) {
    print(await (await import("./help.ts")).help());
    return flags.help ? 0 : 2;
  }
  if (command === "completion") {
    (await import("./help.ts")).printCompletionScript();
    return 0;
  }
  if (command === "explain") {
    const { known } = await (await import("./prepare.ts")).prepare(flags, say);
    return (await import("./explain.ts")).runExplain(paths.slice(1).join(" "), known);
  }
  return (await import("./fix.ts")).runFix(flags, paths);
}

function print(text: string): number {
  stdout.write(text);
  return 0;
}
