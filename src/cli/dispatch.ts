import { existsSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { allTransforms } from "../run/settings.ts";
import { isTerminal, say, stdout } from "./output.ts";
import { parse } from "./parse.ts";

/** Runs the command, and returns its exit code. */
export async function dispatch(args: readonly string[]): Promise<number> {
  // It has GNU's flags, not ours.
  if (args[0] === "envsubst") return (await import("./envsubst.ts")).runEnvsubst(args.slice(1));
  // The server is a bundle of its own, so that no other command loads it. An existing folder named lsp is a path.
  if (args[0] === "lsp" && (args.includes("--stdio") || !existsSync("lsp")))
    return process
      .getBuiltinModule("node:module")
      .createRequire(import.meta.url)("./lsp.cjs")
      .serve(args.slice(1));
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
    const { plugins } = await (await import("./prepare.ts")).loadConfig(flags, say);
    const known = allTransforms(plugins);
    return (await import("./explain.ts")).runExplain(paths.slice(1).join(" "), known);
  }
  // An existing folder named init is a path.
  if (command === "init" && paths.length === 1 && !existsSync(command))
    return (await import("./init.ts")).runInit(flags);
  return (await import("./fix.ts")).runFix(flags, paths);
}

function print(text: string): number {
  stdout.write(text);
  return 0;
}
