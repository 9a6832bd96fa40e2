import { type ChosenCheck, checksOf } from "../engine/checks.ts";
import type { Option, Transform } from "../plugin/index.ts";

/** A transform's `example` fixture, as its page shows it. */
export interface Example {
  readonly command: string;
  /** `diff` when the input changes. */
  readonly language: string;
  readonly code: string;
  readonly findings: string;
}

/** The Markdown that both `manifix explain` and docs/transforms show. */
export function renderPage(transform: Transform, { pack, example }: { pack: boolean; example?: Example }): string {
  const { name, description, page, options = {} } = transform;
  const blocks = [
    `# ${name}`,
    description,
    pack && `This pack is off until you ask for it: \`--with ${name}\`.`,
    section("What it finds", page?.finds),
    section("Why", page?.why),
    section("Unsafe fixes", page?.unsafe),
    section(
      "Checks",
      checksOf(transform)
        .map((check) => `##${renderCheck(check)}`)
        .join("\n"),
    ),
    section("Options", Object.entries(options).map(renderOption).join("\n")),
    section("Example", example && renderExample(example)),
    section("Errors that it cures", page?.cures?.length ? fenced("text", page.cures.join("\n")) : undefined),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** One check's section, which `manifix explain` prints by itself. */
export function renderCheck({ id, declared }: ChosenCheck): string {
  const { description, details, source, cures, strict, onRequest } = declared ?? {};
  const blocks = [
    `# ${id}`,
    description,
    details?.trim(),
    strict && "`--strict` makes its warnings errors.",
    onRequest && `Except for errors, its fixes wait until you ask for them: \`--with ${id}\`.`,
    cures?.length && `It cures these errors:\n\n${fenced("text", cures.join("\n"))}`,
    source && `Source: <${source}>`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function section(title: string, body: string | undefined): string | undefined {
  return body && `## ${title}\n\n${body.trim()}`;
}

function renderOption([name, option]: [string, Option]): string {
  const choices = option.choices ? ` (${option.choices.map((choice) => `\`${choice}\``).join(", ")})` : "";
  const fallback = option.default ? ` Default: \`${option.default}\`.` : "";
  return `- \`${name}\`${choices}: ${option.description.replace(/\.?$/, ".")}${fallback}`;
}

function renderExample({ command, language, code, findings }: Example): string {
  const blocks = [fenced("sh", command), fenced(language, code), findings && fenced("text", findings)];
  return blocks.filter(Boolean).join("\n\n");
}

function fenced(language: string, code: string): string {
  return `\`\`\`${language}\n${code.trimEnd()}\n\`\`\``;
}
