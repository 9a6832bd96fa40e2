import type { Format, Region } from "../../engine/format.ts";
import type { Span } from "../../yaml/read/split.ts";
import { quotedOutside, quotedVersions } from "../quoted.ts";
import { expansionsIn, type Heredoc, heredocsIn } from "./heredocs.ts";

/** kubectl, under its usual aliases, reads stdin. */
const KUBECTL = /(?:kubectl|\b(?:oc|k|kc)\s).*\s(?:-f|--filename)(?:\s+|=)?["']?(?:-|\/dev\/stdin)(?![\w-])/is;
const ELSEWHERE = "Only a heredoc that is fed to kubectl is rewritten, so migrate this by hand.";

/** The heredocs that a script feeds to kubectl. */
export const shell: Format = {
  findYaml(text, cluster) {
    const heredocs = text.includes("apiVersion") ? heredocsIn(text).filter(({ command }) => KUBECTL.test(command)) : [];
    const regions: Region[] = [];
    const notices = quotedOutside(text, heredocs, cluster, ELSEWHERE);
    for (const heredoc of heredocs) {
      const { start, end, expands } = heredoc;
      const placeholders = expands ? expansionsIn(text, heredoc) : [];
      const obstacle = obstacleIn(text, heredoc, placeholders);
      const advice = `This heredoc ${obstacle}, so migrate it by hand.`;
      if (obstacle) notices.push(...quotedVersions(text.slice(start, end), start, cluster, advice, "warning"));
      else regions.push({ start, end, placeholders });
    }
    return { regions, notices };
  },
};

/** The text in the script must have the shape of the YAML that kubectl gets. */
function obstacleIn(text: string, { start, end, expands }: Heredoc, expansions: readonly Span[]) {
  const body = text.slice(start, end);
  if (/^\t/m.test(body)) return "is indented with tabs";
  if (expands && /\\\r?\n/.test(body)) return "joins lines with a backslash";
  if (expansions.some((span) => text[span.start] === "`")) return "runs a command in backticks";
  const addsLines = expansions.some((span) => {
    const standsAlone = /(?:^|\n) *$/.test(text.slice(Math.max(0, span.start - 200), span.start));
    const expansion = text.slice(span.start, span.end);
    return expansion.includes("\n") || (standsAlone && /^ *\r?\n/.test(text.slice(span.end, span.end + 200)));
  });
  return addsLines ? "gets whole lines from the shell" : undefined;
}
