import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Values of built-in kinds that the target's schema does not take.

- A number or boolean where a string must be, as in an env value, a label or ConfigMap data. It is quoted as it was spelt, so \`1.10\` and \`NO\` keep their text.
- A quoted number or boolean, such as \`port: "8080"\`, and a file mode without its leading zero.
- A choice in the wrong case, such as \`protocol: tcp\`. One that the schema does not know at all is a warning, as the cluster may be newer.
- A \`kind\` in the wrong case, or misspelt.
- A misspelt unit: \`2gi\` becomes \`2Gi\`, and \`512MB\` becomes \`512M\` with a warning, in case \`512Mi\` was meant.
- Memory in \`m\` and CPU in \`Mi\`.
- A list where a map must be, and the reverse. These have no fix.`,
  why: `The server refuses the whole object over one such value, and its message often names a Go type and no line. It accepts memory in \`m\` and CPU in \`Mi\`, and then the pod never starts.`,
  unsafe: `Memory in \`m\` and CPU in \`Mi\` are valid, so changing the unit changes what the pod asks for. A misspelt \`kind\` may be another tool's.`,
  cures: [
    "cannot unmarshal number into Go struct field … of type string",
    "cannot unmarshal bool into Go struct field … of type string",
    "cannot unmarshal string into Go struct field … of type int32",
    "quantities must match the regular expression",
    "unable to parse quantity's suffix",
    'Unsupported value: "…": supported values:',
    "must contain at least one letter (a-z)",
    "must be a number between 0 and 0777 (octal)",
  ],
};
