// The ways in which a chart gets installed, as far as its repository shows them.

import { posix } from "node:path";
import type { Cluster } from "../../plugin/index.ts";
import { remembered } from "../../text/remembered.ts";
import type { Scenario } from "./capabilities.ts";
import { type Chart, readData, withTexts } from "./chart.ts";
import { Exploration, type Placed } from "./explore.ts";
import { Release } from "./release.ts";

/** A YAML file in one of these is not meant for `--values`. */
const NOT_VALUES = /^(?:templates|charts|crds|files)\/|^(?:Chart|requirements|values)\.yaml$/;
const VERSION = /:\s+["']?(?:[\w.]+\/)?v\d\w*["']?\s*(?:#|$)/m;

export class Installs {
  /** The chart with its default values. */
  readonly main: Release;
  private others: Release[] | undefined;
  private readonly places = new Map<Release, Map<string, Placed[]>>();

  /** `dependents` gives the charts elsewhere that have one as a subchart. */
  constructor(
    readonly chart: Chart,
    private readonly dependents: (chart: Chart) => readonly Chart[],
    private readonly cluster: Cluster,
  ) {
    this.main = new Release(chart);
  }

  /** Each subchart by itself, each chart with each further values file that names a version, and the dependents. */
  get alternatives(): readonly Release[] {
    if (this.others) return this.others;
    const { folder: root } = this.chart;
    const isInside = ({ folder }: Chart) => !/^\.\.\/|\.tgz(?:\/|$)/.test(`${posix.relative(root, folder)}/`);
    const inside = [...new Set(this.main.members.map(({ chart }) => chart))].filter(isInside);
    const charts = [...inside, ...inside.flatMap(this.dependents).filter((chart) => !isInside(chart))];
    this.others = charts.flatMap((chart) => {
      const files = chart.files.list(chart.folder).filter((file) => {
        const isCandidate = /\.ya?ml$/.test(file) && !NOT_VALUES.test(posix.relative(chart.folder, file));
        return isCandidate && VERSION.test(chart.files.read(file) ?? "");
      });
      const overridden = files.map((file) => new Release(chart, readData(chart.files, file)));
      return chart === this.chart ? overridden : [new Release(chart), ...overridden];
    });
    return this.others;
  }

  /** The main release and its alternatives. */
  get releases(): readonly Release[] {
    return [this.main, ...this.alternatives];
  }

  get readsCluster(): boolean {
    return this.main.members.some(({ chart }) => chart.templates.some(({ text }) => text.includes(".Capabilities")));
  }

  /** Every template of a release, by file. A subchart with two aliases has its templates twice. */
  placesIn(release: Release): ReadonlyMap<string, readonly Placed[]> {
    return remembered(this.places, release, () => {
      const places = new Map<string, Placed[]>();
      for (const member of release.members) {
        for (const template of member.chart.templates)
          remembered(places, template.file, () => []).push({ release, member, template });
      }
      return places;
    });
  }

  explore(file: string, releases: readonly Release[], scenario: Scenario): Exploration[] {
    const places = releases.flatMap((release) => this.placesIn(release).get(file) ?? []);
    return places.map((placed) => new Exploration(placed, this.cluster, scenario));
  }

  withTexts(texts: ReadonlyMap<string, string>): Installs {
    if (texts.size === 0) return this;
    const dependents = (chart: Chart) => this.dependents(chart).map((each) => withTexts(each, texts));
    return new Installs(withTexts(this.chart, texts), dependents, this.cluster);
  }
}
