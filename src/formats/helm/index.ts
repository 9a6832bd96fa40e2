// Finds the Helm charts among the files to fix.
import { posix } from "node:path";
import type { FileGroup, Format, Workspace } from "../../engine/format.ts";
import type { Cluster } from "../../plugin/index.ts";
import { readDefaults, readHelpers } from "./helpers.ts";
import { type ChartFiles, migrateChart } from "./migrate.ts";

export const helm: Format = { groups: findCharts };

function findCharts(workspace: Workspace): FileGroup[] {
  const known = new Map<string, boolean>();
  const isChart = (folder: string) => {
    if (!known.has(folder)) known.set(folder, workspace.read(posix.join(folder, "Chart.yaml")) !== undefined);
    return known.get(folder);
  };
  // From inside `templates`, a path does not name that folder.
  const enclosing = workspace.above("templates");
  /** The chart of which a file is a template, or the values. */
  const chartOf = (file: string) => {
    const candidates = [...file.matchAll(/(?<=^|\/)(?:templates\/|values\.yaml$)/g)].map(({ index }) =>
      posix.join(file.slice(0, index), "."),
    );
    return [...candidates.reverse(), ...(file.startsWith("../") ? [] : enclosing)].find(isChart);
  };
  const outermost = (chart: string): string => {
    const parent = posix.join(chart, "../..");
    return posix.basename(posix.dirname(chart)) === "charts" && isChart(parent) ? outermost(parent) : chart;
  };

  const charts = new Map<string, string[]>();
  for (const file of workspace.files) {
    const chart = chartOf(file);
    if (chart === undefined) continue;
    const root = outermost(chart);
    const files = charts.get(root) ?? [];
    files.push(file);
    charts.set(root, files);
  }
  return [...charts].map(
    ([root, files]): FileGroup => ({
      files,
      fix: (settings) => migrateChart(readChart(root, new Set(files), chartOf, workspace, settings.cluster), settings),
    }),
  );
}

function readChart(
  root: string,
  writable: Set<string>,
  chartOf: (file: string) => string | undefined,
  workspace: Workspace,
  cluster: Cluster,
): ChartFiles {
  const texts = new Map<string, string>();
  const values = new Map<string, string>();
  const defaults = new Map<string | undefined, ReturnType<typeof readDefaults>>();
  for (const file of new Set([...writable, ...workspace.list(root)])) {
    const chart = chartOf(file);
    const text = chart === undefined ? undefined : workspace.read(file);
    if (text === undefined) continue;
    const isValues = file === posix.join(chart as string, "values.yaml");
    (isValues ? values : texts).set(file, text);
    if (isValues) defaults.set(chart, readDefaults(file, text));
  }
  const shared = readHelpers(texts, cluster);
  const templates = [...texts].map(([file, text]) => {
    return { file, text, helpers: { ...shared, value: defaults.get(chartOf(file)) ?? (() => undefined) } };
  });
  return { templates, values, writable };
}
