// Moves a computed `apiVersion` where it is spelt out, if all that reads it moves alike.
import { posix } from "node:path";
import type { Restriction } from "../../engine/types.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster } from "../../plugin/index.ts";
import type { Splice } from "../../text/splice.ts";
import { Refusal } from "../../yaml/errors.ts";
import { editDocuments, readValues } from "../../yaml/index.ts";
import { get, stringAt } from "../../yaml/values.ts";
import { type Computed, united } from "./computed.ts";
import { Exploration } from "./explore.ts";
import type { Origin } from "./go/values.ts";
import type { Installs } from "./installs.ts";
import type { TypeLine } from "./template-file.ts";

export interface Rewrite extends Splice {
  readonly file: string;
  /** Identifies the string that it changes. */
  readonly origin: string;
}

const VERSION = /(?<![\w./-])(?:[a-z][\w.]*\/)?v\d\w*(?![\w/])/g;

export class VersionMoves {
  private readers: { consulted: Set<string>; lines: Map<TypeLine, Set<string>> } | undefined;

  constructor(
    private readonly installs: Installs,
    private readonly writable: ReadonlySet<string>,
    private readonly cluster: Cluster,
  ) {}

  /**
   * Puts the new version in place of each removed one. That includes the branches for older clusters, since the object
   * now has the new version's fields, and since `helm template` without a cluster may take them.
   */
  rewritesFor({ file, lines, versions, kinds, movedTo }: Computed): Rewrite[] {
    if (!movedTo) return [];
    const { installs, cluster } = this;
    const anywhere = installs.explore(file, installs.releases, "anywhere");
    const origins = [
      ...versions.origins,
      ...anywhere.flatMap((each) => lines.flatMap((line) => each.choicesOf(line).origins)),
    ];
    const isOld = (version: string) =>
      version !== movedTo &&
      (versions.texts.includes(version) || kinds.texts.some((kind) => retirement(cluster, version, kind)));
    // With the group written out, as in `batch/{{ .Values.version }}`, an origin has only the version.
    const group = movedTo.slice(0, movedTo.lastIndexOf("/") + 1);
    const isInGroup = versions.texts.every((version) => version.startsWith(group));
    const replacing = (version: string) => {
      if (version.includes("/")) return isOld(version) ? movedTo : undefined;
      return isInGroup && isOld(group + version) ? movedTo.slice(group.length) : undefined;
    };
    return [...new Map(origins.map((origin) => [idOf(origin), origin]))].flatMap(([id, origin]) =>
      rewrite(origin, installs.chart.files.read(origin.file), replacing).map((splice) => ({
        ...splice,
        file: origin.file,
        origin: id,
      })),
    );
  }

  /** Why an object cannot move, or cannot move safely. */
  obstacleTo(object: Computed, all: ReadonlyMap<Computed, readonly Rewrite[]>): Restriction | undefined {
    const own = all.get(object) ?? [];
    if (own.length === 0) return byHand("does not spell it out in a file that can be changed");
    const unwritable = own.find(({ file }) => !this.writable.has(file));
    if (unwritable) return byHand(`takes it from ${unwritable.file}, which is not among this chart's files to fix`);

    const { consulted, lines } = this.findReaders();
    const movesAlike = ({ file, start }: TypeLine) =>
      [...all.keys()].some(
        (other) =>
          other.movedTo === object.movedTo && other.lines.some((line) => line.file === file && line.start === start),
      );
    const [rival] =
      [...lines].find(([line, origins]) => own.some(({ origin }) => origins.has(origin)) && !movesAlike(line)) ?? [];
    if (rival) return byHand(`shares it with an object in ${rival.file} that does not move to ${object.movedTo}`);
    if (own.some(({ origin }) => consulted.has(origin)))
      return byHand("also uses it for other things, such as a condition");
    return object.versions.isOpen ? this.unmodelled(object) : undefined;
  }

  /** What else can set or refuse a version that is a value. */
  private unmodelled({ versions }: Computed): Restriction | undefined {
    for (const { chart, dependency } of this.installs.releases.flatMap(({ members }) => members)) {
      const schema = posix.join(chart.folder, "values.schema.json");
      const text = chart.files.read(schema) ?? "";
      if (versions.texts.some((version) => text.includes(posix.basename(version))))
        return byHand(`names it in ${schema} too`);
      if (get(dependency?.declared, "import-values") !== undefined)
        return {
          to: "unsafe",
          reason: `the version is a value, and manifix does not follow the import-values of ${chart.name}, so check that they do not set it`,
        };
    }
    return undefined;
  }

  /** The origins that decide something, and those that each `apiVersion` or `kind` line is made from. */
  private findReaders() {
    if (this.readers) return this.readers;
    const { installs, cluster } = this;
    this.readers = { consulted: new Set(), lines: new Map() };
    for (const placed of installs.releases.flatMap((release) => [...installs.placesIn(release).values()].flat())) {
      if (!placed.template.isManifest && placed.template.typeLines.length === 0) continue;
      // With the cluster unknown too, a long expression may have more outcomes than are kept.
      for (const scenario of ["install", "anywhere"] as const) {
        const exploration = new Exploration(placed, cluster, scenario, true);
        for (const origin of exploration.consulted) this.readers.consulted.add(idOf(origin));
        for (const line of placed.template.typeLines) {
          const origins = exploration.choicesOf(line).origins.map(idOf);
          this.readers.lines.set(line, new Set([...(this.readers.lines.get(line) ?? []), ...origins]));
        }
      }
    }
    return this.readers;
  }
}

/** Whether the fixed chart gives the object its new version, however it is installed. */
export function hasArrived({ file, lines, movedTo }: Computed, before: Installs, after: Installs): boolean {
  const linesIn = ({ main }: Installs) =>
    main.members.flatMap(({ chart }) => chart.templates).find((each) => each.file === file)?.typeLines ?? [];
  const [old, fresh] = [linesIn(before), linesIn(after)];
  const own = lines.flatMap(({ start }) => fresh[old.findIndex((line) => line.start === start)] ?? []);
  const choices = after
    .explore(file, after.releases, "install")
    .flatMap((each) => own.map((line) => each.choicesOf(line)));
  const { texts } = united(choices.filter(({ unknown }) => !unknown));
  // Lines are paired by their order, which tells nothing once a fix has added or removed an object.
  return old.length !== fresh.length || (texts.length === 1 && texts[0] === movedTo);
}

export function byHand(cause: string): Restriction {
  return { to: "none", reason: `make this edit by hand, because the chart computes the version and ${cause}` };
}

function idOf(origin: Origin): string {
  return JSON.stringify([origin.file, origin.type === "value" ? origin.path : origin.start]);
}

function rewrite(
  origin: Origin,
  text: string | undefined,
  replacing: (version: string) => string | undefined,
): Splice[] {
  if (origin.type !== "value") {
    const written = text?.slice(origin.start, origin.end) ?? origin.text;
    return [...written.matchAll(VERSION)].flatMap(({ 0: version, index }) => {
      const moved = replacing(version);
      return moved ? { start: origin.start + index, end: origin.start + index + version.length, text: moved } : [];
    });
  }
  const documents = readValues(text ?? "");
  const document = documents.findIndex((value) => value !== null);
  const value = replacing(stringAt(documents[document], ...origin.path) ?? "");
  try {
    return value && text ? editDocuments(text, new Map([[document, [{ op: "set", path: origin.path, value }]]])) : [];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
