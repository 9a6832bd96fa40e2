import { describe, expect, test } from "vitest";
import { compare } from "../scripts/catalogue/compare.ts";
import { derive } from "../scripts/catalogue/derive.ts";
import { mergeTypes } from "../scripts/catalogue/types.ts";
import { createCluster, targetCaveat } from "../src/kube/cluster.ts";
import { API_ROWS, LAST_PUBLISHED } from "../src/kube/generated/apis.ts";
import { DECLARATIONS } from "../src/kube/generated/schemas.ts";
import { minorOf } from "../src/kube/release.ts";
import { createSchemas } from "../src/kube/schemas.ts";

const podSpec = (release?: string) => createCluster(release).schema("v1", "Pod").fields.spec;

describe("releases after the newest server", () => {
  test("an API is served from the release that brought it", () => {
    const api = ["admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy"] as const;
    expect(["1.35", "1.36"].map((release) => createCluster(release).serves(...api))).toEqual([false, true]);
    expect(createCluster()).toMatchObject({ release: "1.34", assumed: true });
    expect(createCluster().laterRelease(...api)).toBe("1.36");
    expect(createCluster("1.36").laterRelease(...api)).toBeUndefined();
  });

  test("a field is later, then there, and may go again", () => {
    expect(podSpec().laterFields).toMatchObject({ workloadRef: "1.35", schedulingGroup: "1.36" });
    expect(podSpec().fields.schedulingGroup).toBeUndefined();
    expect(podSpec("1.35").fields.workloadRef).toBeDefined();
    expect(podSpec("1.36").fields.workloadRef).toBeUndefined();
    expect(podSpec("1.37").fields.volumes.items.fields.emptyDir.fields.mode).toEqual({
      type: "integer",
      format: "int32",
    });
  });

  test("a value is later, then there", () => {
    const operator = (release) => podSpec(release).fields.tolerations.items.fields.operator;
    expect(operator("1.34")).toEqual({
      type: "string",
      enum: ["Equal", "Exists"],
      laterEnum: { Gt: "1.35", Lt: "1.35" },
    });
    expect(operator("1.35").enum).toContain("Gt");
  });

  test("only a target that may have changed unseen gets a caveat", () => {
    const caveats = ["1.36", "1.37", "1.38"].map((release) => targetCaveat(createCluster(release)));
    expect(caveats).toEqual([undefined, expect.stringContaining("pre-release"), expect.stringContaining("up to 1.37")]);
  });
});

test("a schema has its required fields", () => {
  expect(podSpec().required).toEqual(["containers"]);
});

test("every row of the catalogue is read as an API", () => {
  const read = createCluster()
    .apis()
    .map(({ apiVersion, kind, resource }) => `${apiVersion} ${kind} ${resource}`);
  expect(read).toEqual(API_ROWS.split("\n").map((row) => row.split(" ", 3).join(" ")));
});

test("every declaration is found, since they are sorted", () => {
  const lines = DECLARATIONS.split("\n");
  expect(lines).toEqual(lines.toSorted());

  const roots = lines.flatMap((line) => /^(\S+) (\w+)\t/.exec(line)?.[0].trim() ?? []).map((root) => root.split(" "));
  const found = new Set<string>();
  const seen = new Set();
  const visit = (schema) => {
    if (!schema || seen.has(schema)) return;
    seen.add(schema);
    // A type that is not found would pass for a scalar of that name.
    expect(schema.type).not.toContain(".");
    if (schema.name) found.add(schema.name);
    for (const inner of [schema.items, schema.values, ...Object.values(schema.fields ?? {})]) visit(inner);
  };
  for (let minor = 15; minor <= minorOf(LAST_PUBLISHED.release); minor++) {
    const schemaOf = createSchemas(minor);
    for (const [apiVersion, kind] of roots)
      visit(schemaOf({ apiVersion, kind }) ?? expect.fail(`no ${apiVersion} ${kind}`));
    expect(schemaOf({ apiVersion: "v1", kind: "Po" })).toBeUndefined();
  }
  const declared = lines.flatMap((line) => /^\S+\.(\w+)\t/.exec(line)?.[1] ?? []);
  expect(found).toEqual(new Set(declared));
});

describe("deriving a release from Go types", () => {
  const go = (extra = "") =>
    `package v1
import (
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
)
const GroupName = "toys.k8s.io"
var known = []any{&Puppy{}, &Kite{}, &Review{}}

// +genclient

// Puppy is a toy.
type Puppy struct {
	meta.TypeMeta ~json:",inline"~
	Common ~json:""~
	// +optional
	Tricks map[string][]int32 ~json:"tricks"~
	// Old string ~json:"old"~
	Hidden string ~json:"-"~
${extra && '\tAge *int64 ~json:"age,omitempty"~'}
}
type Common struct {
	Coat Coat ~json:"coat"~
}
// +enum
type Coat string
const (
	Short Coat = "Short"
	Long = Coat("Long")
${extra && '\tCurly Coat = "Curly"'}
)
// +genclient
type Kite struct {
	Tail bool ~json:"tail"~
}
func (in *Kite) APILifecycleRemoved() (major, minor int) {
	return 1, 41
}
// +genclient
// +genclient:noVerbs
type Review struct{}
`.replaceAll("~", "`");
  const source = (release, text) => ({ release, version: "", packages: new Map([["toys/v1", [text]]]) });
  const empty = { release: "1.39", stock: [], available: [], definitions: {} };
  const first = { ...derive(source("1.40", go()), [empty]), derived: false };
  const second = derive(source("1.41", go("more")), [empty, first]);

  test("serves the kinds that have a client, until they are removed", () => {
    expect(first.available.map(({ resource }) => resource)).toEqual(["puppies", "kites"]);
    expect(second.stock).toMatchObject([{ apiVersion: "toys.k8s.io/v1", kind: "Puppy" }]);
  });

  test("dates the fields and values that it adds", () => {
    expect(mergeTypes([first, second]).types["toys.v1.Puppy"]).toBe(
      "age:integer@41-,apiVersion:string,coat!:=Curly^41|Long|Short,kind:string,tricks:{}[]int32",
    );
  });

  test("its check against a server notices an API, a field and a value", () => {
    expect(compare(first, first).differences).toEqual([]);
    expect(compare(second, first).differences.join("\n")).toMatch(/Curly.*Puppy\.age.*Kite/s);
  });
});
