import { FORMATS } from "../report/types.ts";

export interface Flag {
  /** A `switch` takes no value. A `list` may be repeated, and `names` may also be joined by commas. */
  readonly kind: "switch" | "value" | "list" | "names";
  readonly group: string;
  readonly help: string;
  readonly short?: string;
  readonly choices?: readonly string[];
}

const group = <const T extends Record<string, Omit<Flag, "group">>>(name: string, flags: T) =>
  Object.fromEntries(Object.entries(flags).map(([key, flag]) => [key, { ...flag, group: name }])) as {
    [K in keyof T]: T[K] & { group: string };
  };

export const FLAGS = {
  ...group("What to do (default: show a diff)", {
    write: { kind: "switch", short: "w", help: "Write the files in place" },
    interactive: { kind: "switch", short: "i", help: "With --write, ask about each fix" },
    check: { kind: "switch", help: "Write nothing, and exit with 1 if anything would change" },
    diff: { kind: "switch", help: "Print the diff with --write too, or in place of a pipe's manifests" },
    stdout: { kind: "switch", help: "Print the files' fixed manifests as one stream" },
    "keep-going": { kind: "switch", help: "Exit with 0, and fill a pipe, even if errors remain" },
    "max-warnings": { kind: "value", help: "Exit with 1 if more warnings than this remain" },
  }),
  ...group("What to fix", {
    target: { kind: "value", short: "t", help: "The cluster's release, such as 1.31" },
    unsafe: { kind: "switch", help: "Also apply fixes that may change behaviour" },
    only: { kind: "names", help: "Run only these transforms: a,b" },
    skip: { kind: "names", help: "Do not run these transforms: a,b" },
    with: { kind: "names", help: "Turn on these packs: cert-manager,traefik" },
    "skip-test-data": { kind: "switch", help: "Leave test data alone even when its files are named" },
    defaults: {
      kind: "value",
      choices: ["old", "new"],
      help: "Write out an old API's defaults, or take the new ones",
    },
    selector: { kind: "value", choices: ["all", "stable"], help: "Which labels go into an implied selector" },
  }),
  ...group("Variables", {
    env: { kind: "switch", help: "Substitute variables from the environment" },
    dotenv: { kind: "list", help: "Substitute variables from this file; a later one wins" },
    set: { kind: "list", help: "Substitute one variable: NAME=VALUE" },
    vars: { kind: "names", help: "Touch only these variables: A,B,APP_*" },
    unset: { kind: "value", choices: ["error", "empty", "keep"], help: "What to do with a variable that is not set" },
    "list-vars": { kind: "switch", help: "Print each variable, where it is used and whether it is set" },
    "overwrite-templates": { kind: "switch", help: "Let --write put values in place of the variables" },
  }),
  ...group("Output", {
    format: { kind: "value", choices: FORMATS, help: "Any but text prints a report in place of the diff" },
    quiet: { kind: "switch", short: "q", help: "Report only errors" },
    verbose: { kind: "switch", help: "Report every finding in full" },
    "stdin-filename": { kind: "value", help: "The name of the file on stdin" },
  }),
  ...group("Config and plugins", {
    config: { kind: "value", help: "Use this config, not the nearest .manifix.yaml" },
    "no-config": { kind: "switch", help: "Use no config" },
    "trust-config": { kind: "switch", help: "Run the plugins of a config that was found and not named" },
    plugin: { kind: "list", help: "Load transforms from this file or package" },
  }),
  ...group("About", {
    help: { kind: "switch", short: "h", help: "Show this help" },
    version: { kind: "switch", help: "Show the version" },
  }),
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

type ValueOf<F> = F extends { kind: "switch" }
  ? true
  : F extends { choices: readonly (infer Choice)[] }
    ? Choice
    : F extends { kind: "value" }
      ? string
      : string[];

/** The flags that were given. */
export type Flags = { readonly [Name in FlagName]?: ValueOf<(typeof FLAGS)[Name]> };
