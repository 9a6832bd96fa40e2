import type { Format, Notice, Region } from "../../engine/format.ts";
import { expansionsIn, type Heredoc, heredocsIn } from "./heredocs.ts";
import { quotedVersions } from "./quoted.ts";

/** kubectl, under its usual aliases, reads stdin. */
const KUBECTL = /(?:kubectl|\b(?:oc|k|kc)\s).*\s(?:-f|--filename)(?:\s+|=)?["']?(?:-|\/dev\/stdin)(?![\w-])/is;

/** The heredocs that a script feeds to kubectl. */
export const shell: Format = {
  findYaml(text, cluster) {
    const regions: Region[] = [];
    const notices: Notice[] = [];
    let scanned = 0;
    const noteUpTo = (end: number, advice: string) => {
      notices.push(...quotedVersions(text.slice(scanned, end), scanned, cluster, advice));
      scanned = end;
    };
    for (const heredoc of text.includes("apiVersion") ? heredocsIn(text) : []) {
      if (!KUBECTL.test(heredoc.command)) continue;
      const { start, end, expands } = heredoc;
      noteUpTo(start, ELSEWHERE);
      const placeholders = expands ? expansionsIn(text, heredoc) : [];
      const obstacle = obstacleIn(text, heredoc, placeholders);
      if (obstacle) noteUpTo(end, `This heredoc ${obstacle}, so migrate it by hand.`);
      else regions.push({ start, end, ...{ placeholders } });
      scanned = end;
    }
    noteUpTo(text.length, ELSEWHERE);
    return { regions, notices };
  },
};

const ELSEWHERE = "Only a heredoc that is fed to kubectl is rewritten, so migrate this by hand.";

/** The text in the script must have the shape of the YAML that kubectl gets. */
function obstacleIn(text: string, { start, end, expands }: Heredoc, expansions: ReturnType<typeof expansionsIn>) {
  const body = text.slice(start, end);
  if (/^\t/m.test(body)) return "is indented with tabs";
  if (expands && /\\\r?\n/.test(body)) return "joins lines with a backslash";
  const addsLines = expansions.some((span) => {
    const standsAlone = /(?:^|\n) *$/.test(text.slice(Math.max(0, span.start - 200), span.start));
    const expansion = text.slice(span.start, span.end);
    return expansion.includes("\n") || (standsAlone && /^ *\r?\n/.test(text.slice(span.end, span.end + 200)));
  });
  return addsLines ? "gets whole lines from the shell" : undefined;
}
