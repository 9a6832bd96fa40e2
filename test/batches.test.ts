// Documents take each step together, and none may notice the others.
import { join } from "node:path";
import { expect, test } from "vitest";
import { textsIn } from "../bench/workloads.ts";
import { Performer } from "../src/cli/outcome.ts";
import { fixText, fixTexts } from "../src/engine/fix.ts";
import { objectsByKind } from "../src/engine/gathered.ts";
import { divideIntoJobs } from "../src/run/divide.ts";
import { chooseSettings } from "../src/run/settings.ts";
import { packs } from "../transforms/packs.ts";
import { project } from "./support/command.ts";
import { ROOT } from "./support/docs.ts";
import { BROKEN, NEW_ROLE, OLD_DEPLOYMENT, OLD_ROLE } from "./support/manifests.ts";

const UNREADABLE = [
  BROKEN,
  // This parses, and is found to be unreadable only in its first round.
  OLD_DEPLOYMENT.replace("  name: web", "\u00A0\u00A0name: web"),
  OLD_ROLE.replace("reader", "\uFDD0"),
  `${OLD_ROLE}---\n${BROKEN}---\nno: object\n---\n${OLD_DEPLOYMENT}`,
  "",
];
const sources = textsIn(join(ROOT, "fixtures"))
  .flatMap((text, index) => (index % 10 ? text : [text, UNREADABLE[(index / 10) % UNREADABLE.length]]))
  .map((text, index) => ({ text, file: `${index}.yaml` }));

test.each([
  { name: "each file's own objects", choices: { unsafe: true, with: packs.map(({ name }) => name) }, shares: false },
  { name: "the objects of a run", choices: { variables: new Map([["NAME", "web"]]) }, shares: true },
])("files that are fixed together end as each does alone, with $name", ({ choices, shares }) => {
  const settingsOfRun = () => {
    const settings = chooseSettings(choices);
    return shares ? { ...settings, objects: objectsByKind(sources, settings) } : settings;
  };
  const together = fixTexts(sources, settingsOfRun());
  const settings = settingsOfRun();
  for (const [index, source] of sources.entries()) expect(together[index]).toEqual(fixText(source, settings));
  expect(together.filter(({ changes }) => changes.length > 0).length).toBeGreaterThan(100);
});

test("a document that proves unreadable in a round is reported, and those around it are fixed", () => {
  const texts = [OLD_ROLE, UNREADABLE[1], OLD_ROLE];
  const { text, findings } = fixText({ text: texts.join("---\n"), file: "a.yaml" }, chooseSettings({}));
  expect(text).toBe([NEW_ROLE, UNREADABLE[1], NEW_ROLE].join("---\n"));
  expect(findings.map(({ transform }) => transform)).toEqual(["removed-api", "syntax", "removed-api"]);
});

test("a transform that fails on one file of a batch costs only that file", async () => {
  const names = ["a.yaml", "b.yaml", "c.yaml"];
  const { path } = project(Object.fromEntries(names.map((name) => [name, OLD_ROLE.replace("reader", name)])));
  const failing = {
    name: "failing",
    description: "Fails on one object.",
    resource({ name }) {
      if (name === "b.yaml") throw new Error("no");
    },
  };
  const usual = chooseSettings({});
  const settings = { ...usual, transforms: [failing, ...usual.transforms] };
  const prepared = { pluginFiles: [], settingsOf: () => settings, ready: (job) => ({ ...job, settings }) };
  const found = names.map((name) => ({ name, real: path(name), named: true }));
  const jobs = await divideIntoJobs(found, [settings]);

  const outcomes = await new Performer({ prepared, mode: "write", caches: false }).performTasks(jobs, jobs.plan.tasks);
  expect(outcomes).toMatchObject([
    { failures: [], fixed: [{ result: { text: NEW_ROLE.replace("reader", "a.yaml") } }] },
    { failures: [expect.stringMatching(/failing failed on .*b\.yaml: no/)], fixed: [] },
    { failures: [], fixed: [{ result: { text: NEW_ROLE.replace("reader", "c.yaml") } }] },
  ]);
});
