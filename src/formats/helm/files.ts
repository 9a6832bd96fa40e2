// Helm's `.Files`: the files of a chart that are not its templates, values or subcharts.
import { posix } from "node:path";
import type { Chart } from "./chart.ts";
import { Dict, format, type GoValue, giveUp, Unknown } from "./go/values.ts";

const NOT_A_FILE = /^(?:templates|charts)\/|^(?:Chart|values)\.yaml$|\.\./;
const WILDCARDS: Readonly<Record<string, string>> = {
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
  "{": "(?:",
  "}": ")",
  ",": "|",
};

export function filesOf({ folder, files }: Chart): Dict {
  return Dict.partial({
    Get: (name: GoValue) => (NOT_A_FILE.test(format(name)) ? "" : (files.read(posix.join(folder, format(name))) ?? "")),
    Glob(pattern: GoValue) {
      const text = format(pattern);
      if (!/^(?:[\w./?*-]|\{[\w.,-]*\})+$/.test(text) || text.split("*").length > 6)
        giveUp("the pattern of .Files.Glob");
      const matcher = new RegExp(`^${text.replace(/\*\*|[*?{},.]/g, (mark) => WILDCARDS[mark] ?? "\\.")}$`);
      const names = (
        text.includes("..") ? [] : files.list(posix.join(folder, /^[\w./-]*\//.exec(text)?.[0] ?? "", "."))
      )
        .map((file) => posix.relative(folder, file))
        .filter((name) => matcher.test(name) && !NOT_A_FILE.test(name));
      return Dict.partial(Object.fromEntries(names.map((name) => [name, new Unknown("the bytes of a file")])));
    },
  });
}
