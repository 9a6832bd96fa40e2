import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: [
    "With `--env`, `--dotenv` or `--set`, it substitutes `$NAME`, `${NAME}` and the shell's forms with a default.",
    "A value stays one value whatever it holds, and takes the type of its field. An unset name stays as written, and is",
    "an error where the cluster cannot take it or where it is the whole value of a Secret's entry or an env entry.",
    "",
    "Without those flags it changes nothing, and warns about each placeholder in a quantity, a number, a name, a label",
    "or an image.",
  ].join("\n"),
  why: [
    "A server that is given `$MEMORY` for a quantity names neither the field nor the line. Replacing text with",
    "`envsubst` has faults of its own: it blanks the `$uri` of an nginx config, ships `image: /app:` when a name is",
    "unset, turns the version `1.10` into a number, and breaks the YAML when a value holds a quote.",
  ].join("\n"),
  cures: ["quantities must match the regular expression …", "unable to parse quantity's suffix"],
};
