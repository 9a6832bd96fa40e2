// A test's input is often wrong on purpose, and its expected output must not change alone.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

// A folder named `test` is left out: that is as often an environment, or a chart's test hooks, and both are deployed.
const TEST_FOLDER =
  /^(?:[._]*(?:test[-_]?data\d*|(?:test[-_]?)?fixtures|golden)_*|__snapshots?__|.+\.golden|\.(?:kyverno|chainsaw)-test.*)$/i;
// `invalid-token-sweeper` and `load-tests` are deployed, so both words must say that the files are there to be refused.
const REFUSED_ON_PURPOSE =
  /^(?:(?:invalid|negative|bad|malformed)[-_]?(?:example|sample|case|test)s|(?:cel|validation)[-_]?tests|test[-_]?cases|expected[-_]?failures)$/i;
const TEST_DEFINITIONS = ["kyverno-test.yaml", "kyverno-test.yml", "chainsaw-test.yaml", "chainsaw-test.yml"];
const CHART_SUITES = /^(?:unit-?)?tests$/;
/** Names that are plain only together with the folder above. */
const TEST_PATH =
  /[\\/](?:src[\\/]test[\\/]resources|conformance[\\/]tests|(?:test|example|sample)s?[\\/](?:invalid|negative))$/;

export function isNamedAsTestData(folderName: string): boolean {
  return TEST_FOLDER.test(folderName) || REFUSED_ON_PURPOSE.test(folderName);
}

/** `holds` says whether the folder has an entry of some name, for a caller that has listed it already. */
export function isTestData(folder: string, holds = (name: string) => existsSync(join(folder, name))): boolean {
  const name = basename(folder);
  const hasChartBeside = (path: string) => existsSync(join(dirname(path), "Chart.yaml"));
  if (CHART_SUITES.test(name) && hasChartBeside(folder)) return true;
  if (!isNamedAsTestData(name) && !TEST_PATH.test(folder) && !TEST_DEFINITIONS.some(holds)) return false;
  // Helm renders all that is under templates, whatever it is called.
  const templates = /^.*[\\/]templates(?=[\\/])/.exec(folder)?.[0];
  return !templates || !hasChartBeside(templates);
}
