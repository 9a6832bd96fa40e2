// Finds the tests of `.Capabilities` that pick a served version on a stock cluster, and a removed one elsewhere.

import type { Settings } from "../../engine/types.ts";
import { retirement } from "../../kube/retirement.ts";
import type { Cluster } from "../../plugin/index.ts";
import type { Amendment } from "./amend.ts";
import { hasApi, kubeVersion } from "./capabilities.ts";
import { Exploration, type Placed } from "./explore.ts";
import type { StringLiteral } from "./go/syntax.ts";
import { oldBranchMigrated } from "./old-branch.ts";
import { semverCompare } from "./semver.ts";

interface Retired {
  readonly version: string;
  readonly kind: string;
  readonly offset: number;
}

/** `isWritable` tells whether a file is among those to fix. */
export function unportableTests(
  placed: Placed,
  settings: Settings,
  isWritable: (file: string) => boolean,
): Amendment[] {
  const { cluster } = settings;
  const { text, typeLines } = placed.template;
  const written = typeLines.map((line) => line.written).join();
  if (!/alpha|beta/.test(placed.release.expand(/\$\w/.test(written) ? text : written))) return [];
  const retiredIn = (exploration: Exploration) => retiredVersions(placed, exploration, cluster);
  if (retiredIn(new Exploration(placed, cluster, "anywhere")).length === 0) return [];
  const anyway = retiredIn(new Exploration(placed, cluster, "install"));
  return (["vendor", "offline"] as const).flatMap((scenario) => {
    const exploration = new Exploration(placed, cluster, scenario);
    const tests = [...exploration.consulted].filter((origin) => origin.type === "string");
    return retiredIn(exploration)
      .filter(({ offset, version }) => !anyway.some((other) => other.offset === offset && other.version === version))
      .flatMap((retired) =>
        tests.flatMap((test): Amendment[] => {
          const found = (scenario === "vendor" ? vendorFault : offlineFault)(test, retired, cluster);
          if (!found) return [];
          const { better, problem, severity } = found;
          const splices =
            isWritable(placed.template.file) && oldBranchMigrated(placed, retired.offset, scenario, settings);
          const remedy = splices ? "Migrate that branch, and keep its defaults." : `Write "${better}" instead.`;
          const about = { topic: "capability-test", severity, message: `${problem} ${remedy}` };
          const atVersion = { ...about, file: placed.template.file, offset: retired.offset };
          if (splices) return [{ ...atVersion, fix: { safety: "unsafe", splices } }];
          if (!isWritable(test.file)) return [{ ...atVersion, notes: [`The test is in ${test.file}.`] }];
          const fix = { safety: "unsafe", splices: [{ start: test.start, end: test.end, text: better }] } as const;
          return [{ ...about, file: test.file, offset: test.start, fix }];
        }),
      );
  });
}

function retiredVersions({ template: { typeLines } }: Placed, exploration: Exploration, cluster: Cluster): Retired[] {
  const kinds = typeLines.filter(({ key }) => key === "kind");
  return typeLines.flatMap((line) => {
    const kindLine = line.key === "apiVersion" && (kinds.find(({ start }) => start > line.start) ?? kinds.at(-1));
    const [kind] = kindLine ? exploration.choicesOf(kindLine).texts : [];
    if (kind === undefined) return [];
    const versions = exploration.choicesOf(line).texts.filter((version) => retirement(cluster, version, kind));
    return versions.map((version) => ({ version, kind, offset: line.start }));
  });
}

function vendorFault({ text }: StringLiteral, { version }: Retired, cluster: Cluster) {
  const [stock, vendor] = [kubeVersion(cluster, "install"), kubeVersion(cluster, "vendor")];
  const better = text.replace(/(?<![\w.-])v?\d+(?:\.[\dx*]+)*(?![\w.*-])/g, "$&-0");
  if (!semverCompare(text, stock) || semverCompare(text, vendor) || !semverCompare(better, vendor)) return undefined;
  const problem = `"${text}" does not match the versions of EKS and GKE, such as ${vendor}, so there the chart renders the removed ${version}.`;
  return { better, problem, severity: "warning" } as const;
}

function offlineFault({ text }: StringLiteral, { version, kind }: Retired, cluster: Cluster) {
  const api = cluster.apis(kind).find(({ apiVersion }) => text === apiVersion || text === `${apiVersion}/${kind}`);
  const isServed = hasApi(cluster, "install", text);
  if (!api || isServed === hasApi(cluster, "offline", text)) return undefined;
  // Without a cluster, a name without a kind is always there, and one with a kind never is.
  const better = isServed ? api.apiVersion : `${api.apiVersion}/${kind}`;
  const answer = isServed ? "never has" : "always has";
  const problem = `Without a cluster, helm template ${answer} "${text}", so it renders the removed ${version}.`;
  return { better, problem, severity: "note" } as const;
}
