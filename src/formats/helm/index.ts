// Finds the Helm charts among the files to fix.

import { posix } from "node:path";
import type { FileGroup, Format, Workspace } from "../../engine/format.ts";
import { remembered } from "../../text/remembered.ts";
import { ChartReader } from "./chart.ts";
import { Installs } from "./installs.ts";
import { migrateChart } from "./migrate.ts";

export const helm: Format = { groups: findCharts };

/** Matches where a chart's folder ends in the path of a template or a values file. */
const INSIDE_CHART = /(?<=^|\/)(?=templates\/|(?:[^/]*values[^/]*|ci\/[^/]*)\.ya?ml$)/g;

function findCharts(workspace: Workspace): FileGroup[] {
  const known = new Map<string, boolean>();
  const isChart = (folder: string) =>
    remembered(known, folder, () => workspace.read(posix.join(folder, "Chart.yaml")) !== undefined);
  // From inside `templates` or `charts`, a path does not name that folder.
  const [enclosing, parents] = [workspace.above("templates"), workspace.above("charts")];
  const chartOf = (file: string) => {
    const candidates = [...file.matchAll(INSIDE_CHART)].map(({ index }) => posix.join(file.slice(0, index), "."));
    return [...candidates.reverse(), ...(file.startsWith("../") ? [] : enclosing)].find(isChart);
  };
  const outermost = (chart: string): string => {
    const [holder, parent] = [posix.join(chart, ".."), posix.join(chart, "../..")];
    const isSubchart = posix.basename(holder) === "charts" || (holder.endsWith(".") && parents.includes(parent));
    return isSubchart && !/^[_.]\w/.test(posix.basename(chart)) && isChart(parent) ? outermost(parent) : chart;
  };

  const charts = new Map<string, string[]>();
  for (const file of workspace.files) {
    const chart = chartOf(file);
    if (chart !== undefined) remembered(charts, outermost(chart), () => []).push(file);
  }
  const reader = new ChartReader(workspace);
  return [...charts].map(([root, files]) => ({
    files,
    fix(settings) {
      const installs = new Installs(reader.read(root), (chart) => reader.dependents(chart), settings.cluster);
      return migrateChart(installs, files, settings);
    },
  }));
}
