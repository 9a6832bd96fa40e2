// A rule of invalid-object is skipped where its `passes` is true, so there it must have nothing to report.
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { WrittenField } from "../../src/engine/field.ts";
import { createCluster } from "../../src/kube/cluster.ts";
import { readValues } from "../../src/yaml/index.ts";
import { Node, Trial } from "../../transforms/invalid-object/node.ts";
import { rulesFor } from "../../transforms/invalid-object/rules/index.ts";
import { hasType, survey } from "../../transforms/shared/schema-walk.ts";
import { breakages } from "../cluster/rules/breakages.ts";
import { runs } from "./documents.ts";

const valid = readValues(readFileSync(new URL("../cluster/rules/valid.yaml", import.meta.url), "utf8")).filter(Boolean);
const isWellTyped = ({ value, schema }: Node) => value === undefined || !schema || hasType(value, schema);

test.each(["1.25", "1.34"])("no rule's quick test passes what the rule refuses in %s", (release) => {
  const missed = new Set<string>();
  const passed = new Set();
  /** Runs a rule whatever its quick test says. */
  function judge(rule, schema?) {
    const { faults } = this.trial;
    const { length } = faults;
    this.trial.run(rule, this);
    if (!rule.passes?.(this.value, schema)) return;
    passed.add(rule);
    for (const { message } of faults.slice(length)) missed.add(message);
  }
  const spy = vi.spyOn(Node.prototype, "judge").mockImplementation(judge);
  onTestFinished(() => spy.mockRestore());

  const cluster = createCluster(release);
  const { seed, numRuns } = runs(3000);
  const broken = breakages(valid, release, seed);
  for (let count = 0; count < numRuns; count++) {
    const { object } = broken.next().value;
    const root = new WrittenField(undefined, undefined, undefined, object);
    for (const visit of survey(root, cluster.schema(object.apiVersion, object.kind)).maps) {
      const map = Node.of(new Trial(cluster, isWellTyped), visit);
      for (const [key, entries] of Object.entries(rulesFor(object.apiVersion, map.schema.name) ?? {})) {
        const node = key === "self" ? map : map.child(key);
        if (!node.exists || node.value === "") continue;
        for (const rule of [entries].flat()) {
          if (typeof rule === "function") judge.call(node, rule, node === map ? map.schema : undefined);
        }
      }
    }
  }
  expect([...missed]).toEqual([]);
  expect(passed.size).toBeGreaterThan(100);
});
