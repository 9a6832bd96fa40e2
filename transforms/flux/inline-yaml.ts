import { type Field, isWrittenOut } from "../../src/plugin/index.ts";

/** Text that YAML 1.1 and 1.2 both read as this very string. */
const PLAIN = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)(?:[a-z/$]|--?[a-z])[\w./@=$-]*(?::[\w./@=-]+)*$/i;

/** A collection as the text of a patch. Undefined for a scalar, and when a template writes some of its structure. */
export function inlineYaml(field: Field): string | undefined {
  if (!(field.isMap || field.isList) || !isWrittenOut(field)) return undefined;
  return `${lines(field).join("\n")}\n`;
}

function lines(field: Field): string[] {
  const members = [...field.items(), ...field.entries()];
  if (members.length === 0) return [scalar(field)];
  return members.flatMap((member) => {
    const [head, ...rest] = lines(member);
    const indented = rest.map((line) => `  ${line}`);
    if (field.isList) return [`- ${head}`, ...indented];
    const key = quote(String(member.key));
    const nested = member.items().length + member.entries().length > 0;
    return nested ? [`${key}:`, `  ${head}`, ...indented] : [`${key}: ${head}`];
  });
}

function scalar(field: Field): string {
  const { value = null } = field;
  if (typeof value !== "string") return JSON.stringify(value);
  // A bare placeholder may stand for a number, which quotes would make a string.
  if (field.state === "unknown" && !field.quoted) return value;
  return field.quoted ? JSON.stringify(value) : quote(value);
}

function quote(text: string): string {
  return PLAIN.test(text) ? text : JSON.stringify(text);
}
