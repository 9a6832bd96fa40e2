import { expect, test } from "vitest";
import { findCures } from "../src/explain/match.ts";
import { wrap as fill } from "../src/explain/wrap.ts";
import { createCluster } from "../src/kube/cluster.ts";
import { allTransforms } from "../src/run/settings.ts";
import { FAMILIES } from "../transforms/removed-api/families.ts";
import { project } from "./support/command.ts";

const idsFor = (error: string) => findCures(error, allTransforms()).map(({ id }) => id);

const SELECTOR = `Deployment.apps "web" is invalid: spec.selector: Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"app":"web"}, MatchExpressions:[]v1.LabelSelectorRequirement(nil)}: field is immutable`;
const MOUNT = `Deployment.apps "web" is invalid: spec.template.spec.containers[0].volumeMounts[1].name: Not found: "cache"`;
const CLAIMS = `StatefulSet.apps "db" is invalid: spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'template' and 'updateStrategy' are forbidden`;
const LABELS = `Deployment.apps "web" is invalid: spec.template.metadata.labels: Invalid value: {"app":"a"}: \`selector\` does not match template \`labels\``;
const BASE64 = `Secret in version "v1" cannot be handled as a Secret: illegal base64 data at input byte 3`;

const WRAPPINGS = {
  kubectl: (error) => `Error from server (Invalid): error when creating "web.yaml": ${error}`,
  helm: (error) => `Error: UPGRADE FAILED: cannot patch "web" with kind Deployment: ${error}`,
  argo: (error) =>
    `one or more objects failed to apply, reason: error when patching "/dev/shm/12": ${error} (retried 5 times).`,
  flux: (error) => `Deployment/shop/web dry-run failed (Invalid): ${error}`,
  "a JSON log": (error) => JSON.stringify({ level: "error", msg: "Reconciliation failed", error }),
  "a shell": (error) => error.replace(/["`']/g, ""),
};

for (const [name, wrap] of Object.entries(WRAPPINGS)) {
  test.each([
    [SELECTOR, "invalid-object/immutable"],
    [CLAIMS, "invalid-object/immutable"],
    [MOUNT, "invalid-object/reference"],
    [LABELS, "invalid-object/selector"],
    [BASE64, "invalid-object/base64"],
  ])(`the check is found in the words of ${name} (%#)`, (error, id) => {
    expect(idsFor(wrap(error))[0]).toBe(id);
  });
}

test.each([
  ["alone", (error: string) => error],
  [
    "in the words of kubectl",
    (error: string) =>
      `error: resource mapping not found for name: "web" namespace: "" from "web.yaml": ${error}\nensure CRDs are installed first`,
  ],
])("a removed version, %s, leads to the check that reports its kind", (_, wrap) => {
  const cluster = createCluster(undefined);
  const removed = cluster.apis().filter((api) => api.removed && cluster.atLeast(api.removed));
  expect(removed.length).toBeGreaterThan(50);
  for (const api of removed) {
    const error = `no matches for kind "${api.kind}" in version "${api.apiVersion}"`;
    const isGone = cluster.apis(api.kind).every((each) => removed.includes(each));
    const check = isGone ? "no-successor" : (FAMILIES.get(api.kind)?.[0] ?? "version");
    const wanted = api.kind === "PodSecurityPolicy" ? "pod-security/" : `removed-api/${check}`;
    expect.soft(idsFor(wrap(error))[0], error).toContain(wanted);
  }
  expect(idsFor(wrap('no matches for kind "Deployment" in version "v1"'))[0]).toBe("missing-group/object");
});

test("each complaint of one message gets its check", () => {
  const error = `Service "web" is invalid: [spec.ports[1].name: Required value, spec.ports[1].port: Invalid value: 70000: must be between 1 and 65535, inclusive]`;
  expect(idsFor(error).slice(0, 2)).toEqual(["invalid-object/required", "invalid-object/range"]);
});

test("an error that is not about a manifest matches nothing", () => {
  expect(idsFor('Error from server (Forbidden): pods is forbidden: User "me" cannot list resource "pods"')).toEqual([]);
  expect(idsFor('Error from server (NotFound): namespaces "shop" not found')).toEqual([]);
});

test("a check's id prints its section alone", () => {
  const { stdout } = project().run(["explain", "invalid-object/schedule"]);
  expect(stdout).toContain("Sunday is 0");
  expect(stdout).not.toContain("invalid-object/base64");
  expect(project().run(["explain", "invalid-object/shedule"]).stderr).toContain("invalid-object/schedule");
});

test("a paragraph is filled anew for the terminal, and lists and code keep their lines", () => {
  expect(fill("one two\nthree four five\n- six\n  seven\n- eight\n```\na\nb\n```", 14)).toBe(
    "one two three\nfour five\n- six seven\n- eight\n```\na\nb\n```",
  );
});
