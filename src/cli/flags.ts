import { NEWEST_RELEASE } from "../kube/cluster.ts";
import { FORMATS } from "../report/formats/index.ts";
import { allTransforms } from "../run/settings.ts";

export interface Flag {
  /** A `switch` takes no value. A `list` may be repeated, and `names` may also be joined by commas. */
  readonly kind: "switch" | "value" | "list" | "names";
  readonly group: string;
  readonly help: string;
  readonly short?: string;
  readonly choices?: readonly string[] | undefined;
  /** What holds without the flag, for the help. */
  readonly fallback?: string | undefined;
}

const group = <const T extends Record<string, Omit<Flag, "group">>>(name: string, flags: T) =>
  Object.fromEntries(Object.entries(flags).map(([key, flag]) => [key, { ...flag, group: name }])) as {
    [K in keyof T]: T[K] & { group: string };
  };

const WHAT_TO_FIX = "What to fix";
const VARIABLES = "Variables";

const OWN_FLAGS = {
  ...group("What to do (default: show a diff)", {
    write: { kind: "switch", short: "w", help: "Write the files in place" },
    interactive: { kind: "switch", short: "i", help: "With --write, ask about each fix" },
    diff: { kind: "switch", help: "Print the diff also with --write, or for stdin" },
    stdout: { kind: "switch", help: "Print the fixed manifests as one stream" },
    "keep-going": { kind: "switch", help: "Let errors remain without failing the run or withholding the manifests" },
  }),
  ...group("In CI", {
    check: { kind: "switch", help: "Write nothing, and exit with 1 if anything would change" },
    "fail-on": {
      kind: "value",
      choices: ["error", "warning"],
      help: "Write nothing, and exit with 1 on such a finding, fixable or not",
    },
    strict: { kind: "switch", help: "Make unknown keys errors, as kubectl does" },
    "max-warnings": { kind: "value", help: "Exit with 1 if more warnings than this remain", fallback: "no limit" },
    baseline: { kind: "value", help: "Report and fix only the findings that this file does not list" },
    "update-baseline": { kind: "switch", help: "Record today's findings in the baseline" },
    "no-baseline": { kind: "switch", help: "Do not use the config's baseline" },
  }),
  ...group(WHAT_TO_FIX, {
    target: { kind: "value", short: "t", help: "The cluster's release, such as 1.31", fallback: NEWEST_RELEASE },
    unsafe: { kind: "switch", help: "Also apply fixes that may change behaviour" },
    only: { kind: "names", help: "Run only these transforms or checks: a,b" },
    skip: { kind: "names", help: "Do not run these transforms or checks: a,b" },
    with: { kind: "names", help: "Turn on these packs, or fixes that wait to be asked for: a,b" },
    option: { kind: "list", help: "Set a transform's option: TRANSFORM.NAME=VALUE" },
    crds: { kind: "list", help: "Check custom resources against the CRDs in this file or folder" },
    live: { kind: "list", help: "Take selectors and defaults from this output of kubectl get -o yaml" },
    "skip-test-data": { kind: "switch", help: "Leave test data alone even when its files are named" },
  }),
  ...group(VARIABLES, {
    env: { kind: "switch", help: "Substitute variables from the environment" },
    dotenv: { kind: "list", help: "Substitute variables from this file; a later file wins" },
    set: { kind: "list", help: "Substitute one variable: NAME=VALUE" },
    "list-vars": { kind: "switch", help: "Print each variable, where it is used and whether it is set" },
    "overwrite-templates": { kind: "switch", help: "Let --write put values in place of the variables" },
  }),
  ...group("Output", {
    format: { kind: "value", choices: FORMATS, help: "Print a report in place of the diff", fallback: "text" },
    quiet: { kind: "switch", short: "q", help: "Report only errors" },
    verbose: { kind: "switch", help: "Report every finding in full" },
    "stdin-filename": { kind: "value", help: "The name of the file on stdin" },
  }),
  ...group("Config and plugins", {
    config: { kind: "value", help: "Use this config", fallback: "the nearest .manifix.yaml" },
    "no-config": { kind: "switch", help: "Use no config" },
    "trust-config": { kind: "switch", help: "Run the plugins of the nearest .manifix.yaml" },
    plugin: { kind: "list", help: "Load transforms from this file or package" },
  }),
  ...group("Speed", {
    jobs: { kind: "value", short: "j", help: "Use up to this many threads", fallback: "by the cores and the work" },
    cache: { kind: "switch", help: "Skip the files that have not changed since the last such run" },
    "cache-location": { kind: "value", help: "Keep the cache in this folder", fallback: ".manifix-cache" },
  }),
  ...group("About", {
    help: { kind: "switch", short: "h", help: "Show this help" },
    version: { kind: "switch", help: "Show the version" },
  }),
} satisfies Record<string, Flag>;

/** The flags that are short for an option of a built-in transform. Each has its option's name. */
export const OPTION_FLAGS = allTransforms().flatMap(({ name: transform, options = {}, substitutes }) =>
  Object.entries(options).flatMap(([name, { flag: kind, description, choices, default: fallback }]) => {
    const help = description.replaceAll("`", "").replace(/\.$/, "");
    const group = substitutes ? VARIABLES : WHAT_TO_FIX;
    return kind ? [{ name, transform, substitutes, flag: { kind, group, help, choices, fallback } }] : [];
  }),
);

export const FLAGS: ReadonlyMap<string, Flag> = new Map<string, Flag>([
  ...Object.entries(OWN_FLAGS),
  ...OPTION_FLAGS.map(({ name, flag }) => [name, flag] as const),
]);

export type FlagName = keyof typeof OWN_FLAGS;

type ValueOf<F> = F extends { kind: "switch" }
  ? true
  : F extends { choices: readonly (infer Choice)[] }
    ? Choice
    : F extends { kind: "value" }
      ? string
      : string[];

/** The flags that were given. Those of `OPTION_FLAGS` are among them. */
export type Flags = { readonly [Name in FlagName]?: ValueOf<(typeof OWN_FLAGS)[Name]> };
