// `manifix init`: writes a config from what the working directory holds.
import { existsSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { jsonText } from "../report/escape.ts";
import { generatorMarkIn } from "../report/generated.ts";
import { divideIntoJobs } from "../run/divide.ts";
import { causeOf, type Log, refuse } from "../run/errors.ts";
import { findFiles } from "../run/find.ts";
import { CONFIG_NAMES } from "../run/paths.ts";
import { chooseSettings } from "../run/settings.ts";
import type { Flags } from "./flags.ts";
import { say } from "./output.ts";

const VENDOR_FOLDER = /^(?:.*?\/)??_?(?:vendor(?:ed)?|third[-_]?party|upstream)\//i;
const SUBCHART = /^(.*?\/)??charts\/[^/]+\//;
const DEFINITION = /^(?: {0,2}|- )["']?kind["']?: *["']?CustomResourceDefinition\b/m;
const MAX_DEFINITION_FILES = 3;

interface Survey {
  readonly packs: Set<string>;
  readonly vendored: Set<string>;
  readonly generated: string[];
  /** The files that hold CRDs, by folder. */
  readonly definitions: Map<string, string[]>;
  findings: number;
}

export async function runInit(flags: Flags): Promise<number> {
  const [name] = CONFIG_NAMES;
  const existing = CONFIG_NAMES.find(existsSync);
  if (existing) refuse(`${existing} exists already. Edit it, or delete it and run manifix init again.`);
  const settings = chooseSettings({ target: flags.target, strict: true });
  const found = await survey(settings, { note() {}, fail: say });
  try {
    writeFileSync(name, configText(found, settings.cluster.release), { flag: "wx" });
  } catch (error) {
    refuse(`cannot write ${name}: ${causeOf(error)}.`);
  }
  say(`wrote ${name}. Check its target, then run: manifix .`);
  if (found.findings > 0)
    say("to fail only on new findings, uncomment its baseline and run: manifix . --update-baseline");
  return 0;
}

async function survey(settings: ReturnType<typeof chooseSettings>, log: Log): Promise<Survey> {
  const found: Survey = { packs: new Set(), vendored: new Set(), generated: [], definitions: new Map(), findings: 0 };
  const { files } = await findFiles(["."], { excluded: () => false }, log);
  for await (const job of (await divideIntoJobs(files, [settings])).all(log)) {
    for (const { file, original, objects, findings, wouldApply } of job.fix(settings)) {
      // A template's CRD cannot be read without its chart.
      if (DEFINITION.test(original) && !/(?:^|\/)templates\//.test(file)) {
        const folder = posix.dirname(file);
        found.definitions.set(folder, [...(found.definitions.get(folder) ?? []), file]);
      }
      const vendor = objects > 0 ? vendorFolderOf(file) : undefined;
      if (vendor) found.vendored.add(vendor);
      else if (objects > 0 && generatorMarkIn(original) >= 0) found.generated.push(file);
      if (vendor) continue;
      for (const pack of wouldApply) found.packs.add(pack);
      found.findings += findings.length;
    }
  }
  return found;
}

/** A subchart is someone else's when its parent locks it to a repository. */
function vendorFolderOf(file: string): string | undefined {
  const [subchart, parent = ""] = SUBCHART.exec(file) ?? [];
  const isLocked = ["Chart.lock", "requirements.lock"].some((lock) => subchart && existsSync(parent + lock));
  return VENDOR_FOLDER.exec(file)?.[0] ?? (isLocked ? subchart : undefined);
}

function configText({ packs, vendored, generated, definitions }: Survey, target: string): string {
  const crds = [...definitions].flatMap(([folder, files]) =>
    folder !== "." && (files.length > MAX_DEFINITION_FILES || /crd/i.test(folder)) ? `${folder}/` : files,
  );
  const pattern = (path: string) => `/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
  const ignored = list("ignore", [...vendored].map(pattern), "vendor/");
  const suggested = generated.map((file) => `#  - ${scalar(pattern(file))}\n`).join("");
  const { dormant = [] } = chooseSettings({});
  // A pack with options asks for a decision, so the user turns it on.
  const choices = dormant.filter(({ name, options }) => options && packs.has(name)).map(({ name }) => name);
  const chosen = [...packs].filter((name) => !choices.includes(name)).sort();
  const offered = choices.map(
    (name) => `# ${name} also applies. Read \`manifix explain ${name}\` before you add it.\n`,
  );
  return `# The cluster's release. Change it to the one that \`kubectl version\` shows for the server.
target: "${target}"

# Unknown keys are errors, as they are for kubectl.
strict: true

# Packs migrate operators' objects.${chosen.length > 0 ? " These found something. Keep those whose operator you have upgraded." : ""}
${list("packs", chosen, dormant[0]?.name ?? "")}${offered.join("")}
# Custom resources are checked against these CRDs, also in a run on a few files.
${list("crds", crds, "crds/")}
# Paths to leave alone, written as in .gitignore.${vendored.size > 0 ? " These look like copies of other projects." : ""}
${ignored}${suggested && `# These say that they are generated. Ignore them if you cannot change their generator.\n${suggested}`}
# Report only new findings. \`manifix . --update-baseline\` records today's.
# baseline: .manifix-baseline.json

# Other settings for some paths.
# overrides:
#   - paths: [clusters/old/]
#     target: "1.27"
`;
}

/** An empty list is shown as a comment, with an example. */
function list(key: string, items: readonly string[], example: string): string {
  return items.length > 0
    ? `${key}:\n${items.map((item) => `  - ${scalar(item)}\n`).join("")}`
    : `# ${key}: [${example}]\n`;
}

function scalar(text: string): string {
  return /^[\w/][\w./-]*$/.test(text) ? text : jsonText(text);
}
