// Some fixes come in pairs, on two objects. When the user withholds one, the other must not rely on it.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { ingress, PACK } from "../ingress-to-gateway/objects.ts";
import { project } from "../support/command.ts";

const fixture = (path) => readFileSync(`fixtures/${path}`, "utf8");
const main = stringify(ingress("front", { "town.example": ["/ front"] }));
const provisioner = fixture("karpenter/kubelet-across-files/input/pools/old.yaml");
const nodeClass = fixture("karpenter/kubelet-across-files/input/classes/classes.yaml").split("---\n")[0];
const template = `apiVersion: karpenter.k8s.aws/v1alpha1
kind: AWSNodeTemplate
metadata: {name: general}
spec:
  subnetSelector: {team: builds}
  securityGroupSelector: {team: builds}
`;

/** `sign` is in `other` after a run exactly when the fix of `held` was withheld. */
const PAIRS = {
  "the Gateway goes beside an Ingress that gets routes": {
    check: `${PACK}/routes`,
    held: main,
    other: stringify(ingress("shop", { "shop.example": ["/ shop"] })),
    sign: /^kind: Gateway$/m,
  },
  "a route does not take the paths of an Ingress without routes": {
    check: `${PACK}/routes`,
    held: stringify(ingress("admin", { "town.example": ["/admin admin"] })),
    other: main,
    flags: [],
    sign: /^(?!.*HTTPRoute)/s,
  },
  "a canary stays while its main Ingress has no routes": {
    check: `${PACK}/routes`,
    held: main,
    other: stringify(ingress("next", { "town.example": ["/ next"] }, { canary: true, "canary-weight": 10 })),
    flags: ["--unsafe", "--option", `${PACK}.ingress=replace`],
    sign: /kind: Ingress/,
  },
  "a policy keeps its RBAC": {
    check: "pod-security/policy",
    held: fixture("pod-security/ignored-other-line/input.yaml").split("---\n")[0].replace(/ #.*/, ""),
    other: fixture("pod-security/ignored-file/input/role.yaml"),
    sign: /podsecuritypolicies/,
  },
  "kubelet settings do not leave for a class that stays as it is": {
    check: "karpenter/kubelet",
    held: nodeClass,
    other: provisioner,
    sign: /maxPods/,
  },
  "nor for one that stays at its old version": {
    check: "karpenter/version",
    held: template,
    other: provisioner,
    sign: /maxPods/,
  },
  "a Kafka keeps the resources that a pool does not take over": {
    check: "strimzi/version",
    held: fixture("strimzi/resources/input/pools.yaml"),
    other: fixture("strimzi/resources/input/kafka.yaml"),
    sign: /4Gi/,
  },
};

describe.each(Object.entries(PAIRS))("%s", (_, { check, held, other, sign, flags = ["--unsafe"] }) => {
  const args = [".", "--only", check.split("/")[0]];
  const files = { "a/held.yaml": held, "a/other.yaml": other };
  function otherAfter(tree, ...more) {
    expect(tree.run([...args, "--write", ...flags, ...more]).status).toBeLessThan(2);
    return tree.read("a/other.yaml");
  }

  test("unless nothing is withheld", () => expect(otherAfter(project(files))).not.toMatch(sign));

  test("under an ignore comment", () => {
    expect(otherAfter(project({ ...files, "a/held.yaml": `${held}# manifix-ignore-file\n` }))).toMatch(sign);
  });

  test("under an ignore comment in a Kustomize base", () => {
    const tree = project({
      ...files,
      "a/held.yaml": `${held}# manifix-ignore-file\n`,
      "a/kustomization.yaml": "resources: [held.yaml, other.yaml]\n",
      "live/kustomization.yaml": "resources: [../a]\ncommonAnnotations: {tier: live}\n",
    });
    const { findings } = JSON.parse(tree.run([...args, ...flags, "--format", "json"]).stdout);
    expect(JSON.stringify(findings)).not.toContain("kustomization.yaml");
    expect(otherAfter(tree)).toMatch(sign);
  });

  test("under an override", () => {
    const overrides = [{ paths: ["held.yaml"], transforms: { [check]: false } }];
    const tree = project({ ...files, ".manifix.yaml": stringify({ overrides }) });
    expect(otherAfter(tree)).toMatch(sign);
  });

  test("under a baseline, which knows what a later run finds", () => {
    const tree = project(files);
    const baseline = ["--baseline", "known.json"];
    tree.run([...args, ...baseline, "--update-baseline"]);
    expect(JSON.parse(tree.run([...args, ...baseline, "--format", "json"]).stdout).findings).toEqual([]);
    const known = JSON.parse(tree.read("known.json"));
    const findings = known.findings.filter(({ file }) => file === "a/held.yaml");
    tree.write("known.json", JSON.stringify({ ...known, findings }));
    expect(otherAfter(tree, ...baseline)).toMatch(sign);
  });
});
