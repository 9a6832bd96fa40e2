import { fstatSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { environmentBytes } from "../envsubst/environment.ts";
import { namesIn, substitute } from "../envsubst/substitute.ts";

const OPTIONS = {
  variables: { type: "boolean", short: "v" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "V" },
} as const;

const HELP = `Usage: manifix envsubst [OPTION] [SHELL-FORMAT]

Stands in for GNU envsubst: copies stdin to stdout, with $NAME and \${NAME} replaced
from the environment. A name that is not set becomes empty. With SHELL-FORMAT, such
as '$HOST $PORT', only the names in it are replaced.

  -v, --variables  print the names in SHELL-FORMAT, one a line, and read nothing
  -h, --help       print this help
  -V, --version    print the version

For Kubernetes manifests, manifix --env keeps the YAML valid and reports unset names.
`;

/** What a shell reports for a program that SIGPIPE ended, as it ends GNU's. */
const BROKEN_PIPE = 141;

/** Every failure exits with 1, as GNU's does. */
export async function runEnvsubst(args: string[]): Promise<number> {
  try {
    await pipeline(outputFor(args), process.stdout, { end: false });
    return 0;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EPIPE") return BROKEN_PIPE;
    process.stderr.write(`manifix envsubst: ${message}\n`);
    return 1;
  }
}

function outputFor(args: string[]): Iterable<string> | AsyncIterable<Buffer> {
  const { values, positionals } = parseArgs({ args: spellOut(args), options: OPTIONS, allowPositionals: true });
  if (values.version) return [`envsubst (manifix) ${manifest.version}\n`];
  if (values.help) return [HELP];
  if (positionals.length > 1) throw new Error("too many arguments: put the names in one, as in '$HOST $PORT'");

  const names = positionals[0] === undefined ? undefined : namesIn(positionals[0]);
  if (values.variables) {
    if (!names) throw new Error("missing arguments: --variables needs a SHELL-FORMAT");
    return names.map((name) => `${name}\n`);
  }
  // Node would read it as an empty stream.
  if (fstatSync(0).isDirectory()) throw new Error("stdin is a directory");
  const chosen = names && new Set(names);
  const environment = environmentBytes();
  return substitute(process.stdin, (name) => (!chosen || chosen.has(name) ? (environment.get(name) ?? "") : undefined));
}

/** GNU takes any unambiguous start of a long option, such as `--var`. */
function spellOut(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((argument, index) => {
    if (index >= end || !argument.startsWith("--")) return argument;
    const [option, other] = Object.keys(OPTIONS).filter((name) => name.startsWith(argument.slice(2)));
    return option && !other ? `--${option}` : argument;
  });
}
