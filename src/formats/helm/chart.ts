// A chart as it is on disk, with the charts that it depends on.
import { posix } from "node:path";
import type { Workspace } from "../../engine/format.ts";
import type { Value } from "../../plugin/index.ts";
import { ReadError } from "../../yaml/errors.ts";
import { readValues } from "../../yaml/index.ts";
import { listAt, stringAt } from "../../yaml/values.ts";
import { type Files, unpack } from "./archive.ts";
import { ignoredBy } from "./helmignore.ts";
import { semverCompare } from "./semver.ts";
import { TemplateFile } from "./template-file.ts";

export interface Chart {
  readonly folder: string;
  readonly name: string;
  /** Its `Chart.yaml`. */
  readonly metadata: Value | undefined;
  readonly templates: readonly TemplateFile[];
  /** The files in `templates` that `.helmignore` leaves out. */
  readonly ignored: readonly string[];
  readonly defaults: ValuesFile;
  readonly dependencies: readonly Dependency[];
  readonly files: Files;
}

export interface ValuesFile {
  readonly file: string;
  readonly data: Value | undefined;
}

export interface Dependency {
  readonly chart: Chart;
  /** Its key in the parent's values. */
  readonly key: string;
  /** Its entry in the parent's list of dependencies. */
  readonly declared?: Value;
}

/** Reads the charts of one workspace. Those that others depend on are read once. */
export class ChartReader {
  constructor(private readonly workspace: Workspace) {}

  /** `isIncluded`: the chart is in another's `charts` folder, where Helm does not read its `.helmignore`. */
  read(folder: string, files: Files = this.workspace, isIncluded = false): Chart {
    const metadata = readData(files, posix.join(folder, "Chart.yaml")).data;
    const declared = declaredDependencies(files, folder, metadata);
    const included = this.included(folder, files);
    const dependencies = declared.flatMap((entry): Dependency[] => {
      const name = stringAt(entry, "name");
      const chart =
        included.find((each) => each.name === name) ??
        (files === this.workspace ? this.elsewhere(folder, entry) : undefined);
      return chart ? [{ chart, key: stringAt(entry, "alias") ?? chart.name, declared: entry }] : [];
    });
    const undeclared = included.filter((chart) => !dependencies.some((each) => each.chart === chart));
    const isIgnored = ignoredBy(isIncluded ? undefined : files.read(posix.join(folder, ".helmignore")));
    const listed = files.list(posix.join(folder, "templates"));
    const ignored = listed.filter((file) => isIgnored(folder === "." ? file : file.slice(folder.length + 1)));
    const templates = listed.flatMap((file) => {
      const text = ignored.includes(file) ? undefined : files.read(file);
      return text === undefined ? [] : new TemplateFile(file, text);
    });
    return {
      folder,
      name: stringAt(metadata, "name") ?? posix.basename(folder),
      metadata,
      templates,
      ignored,
      defaults: readData(files, posix.join(folder, "values.yaml")),
      dependencies: [...dependencies, ...undeclared.map((chart) => ({ chart, key: chart.name }))],
      files,
    };
  }

  /** The other charts of the run that depend on a chart without holding it. */
  dependents({ folder, name }: Chart): Chart[] {
    return this.charts()
      .filter(({ declared }) => declared.some((entry) => stringAt(entry, "name") === name))
      .flatMap((each) => this.once(each.folder) ?? [])
      .filter(({ dependencies }) => dependencies.some(({ chart }) => chart.folder === folder));
  }

  /** The charts in `charts/`, unpacked or packed. */
  private included(folder: string, files: Files): Chart[] {
    const parent = posix.join(folder, "charts");
    return files.list(parent).flatMap((file) => {
      const name = file.slice(parent.length + 1);
      if (/^[^/_.][^/]*\/Chart\.yaml$/.test(name)) return this.read(posix.dirname(file), files, true);
      const packed = /^[^/_.][^/]*\.tgz$/.test(name) ? unpack(file, files.bytes(file)) : undefined;
      return packed ? this.read(file, packed, true) : [];
    });
  }

  /** Where `file://` points, or else a chart of the same name and a fitting version in the same repository. */
  private elsewhere(folder: string, entry: Value): Chart | undefined {
    const [name = "", version = "*", repository] = ["name", "version", "repository"].map((key) => stringAt(entry, key));
    const path = /^file:\/\/(?!\/)(.*)/.exec(repository ?? "")?.[1];
    if (path !== undefined) return this.once(posix.join(folder, path, "."));
    const fits = (metadata: Value | undefined) =>
      stringAt(metadata, "name") === name && semverCompare(version, stringAt(metadata, "version") ?? "");
    const beside = posix.join(folder, "..", posix.basename(name));
    const found = fits(readData(this.workspace, posix.join(beside, "Chart.yaml")).data)
      ? beside
      : this.charts().find(({ metadata }) => fits(metadata))?.folder;
    return found === undefined || found === folder ? undefined : this.once(found);
  }

  /** Undefined also for the second of two charts that depend on each other. */
  private once(folder: string): Chart | undefined {
    const { workspace } = this;
    const exists = () => workspace.read(posix.join(folder, "Chart.yaml")) !== undefined;
    return workspace.shared(`chart ${folder}`, () => (exists() ? this.read(folder) : undefined));
  }

  private charts() {
    const { workspace } = this;
    const describe = (file: string) => {
      const [folder, metadata] = [posix.dirname(file), readData(workspace, file).data];
      return { folder, metadata, declared: declaredDependencies(workspace, folder, metadata) };
    };
    const all = () => workspace.files.filter((file) => posix.basename(file) === "Chart.yaml").map(describe);
    return workspace.shared("charts", all) ?? [];
  }
}

/** The chart with new texts for some of its files. */
export function withTexts(chart: Chart, texts: ReadonlyMap<string, string>): Chart {
  const files = { ...chart.files, read: (file: string) => texts.get(file) ?? chart.files.read(file) };
  return {
    ...chart,
    files,
    templates: chart.templates.map((own) => {
      const text = texts.get(own.file);
      return text === undefined ? own : new TemplateFile(own.file, text);
    }),
    defaults: texts.has(chart.defaults.file) ? readData(files, chart.defaults.file) : chart.defaults,
    dependencies: chart.dependencies.map((each) => ({ ...each, chart: withTexts(each.chart, texts) })),
  };
}

export function readData(files: Files, file: string): ValuesFile {
  try {
    return { file, data: readValues(files.read(file) ?? "").find((document) => document !== null) };
  } catch (error) {
    if (error instanceof ReadError) return { file, data: undefined };
    throw error;
  }
}

/** Helm 2 kept them in a file of their own. */
function declaredDependencies(files: Files, folder: string, metadata: Value | undefined): readonly Value[] {
  const requirements = readData(files, posix.join(folder, "requirements.yaml")).data;
  return [...listAt(metadata, "dependencies"), ...listAt(requirements, "dependencies")];
}
