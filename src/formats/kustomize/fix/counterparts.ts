// An object that a fix adds is made from a manifest, so it lacks what the overlays do to that manifest. Each
// kustomization that would build it wrong gets a JSON patch for it.
import { stringify } from "yaml";
import type { Finding } from "../../../engine/types.ts";
import type { Path, Value } from "../../../plugin/index.ts";
import { equal, get, isList, isMap, stringAt } from "../../../yaml/values.ts";
import { pointerTo } from "../build/json-patch.ts";
import { changersOf, isLive, nameOf } from "../build/objects.ts";
import { includedBy, type Kustomization } from "../model.ts";
import { idOf, keyAsWritten } from "../read/snippets.ts";
import type { Attempt } from "./attempt.ts";
import type { Baseline } from "./baseline.ts";
import type { Fault, Pair } from "./compare.ts";
import type { Adjustment } from "./follow.ts";

export class Counterparts {
  private readonly patches = new Map<string, Adjustment>();

  constructor(private readonly baseline: Baseline) {}

  /** The patches for the objects that this attempt adds. */
  neededBy({ outcomes }: Attempt): Adjustment[] {
    return [...this.patches.values()].filter(({ causes }) => causes.some((id) => outcomes.get(id)?.added.length));
  }

  /** Adds patches where they can help, and gives the faults that they cannot mend. `pairs` has the bases first. */
  revise(pairs: readonly Pair[], attempt: Attempt): { hasChanged: boolean; faults: Fault[] } {
    const patched = new Set<Kustomization>();
    const outdated = new Set<Kustomization>();
    const faults: Fault[] = [];
    for (const pair of pairs) {
      const { kustomization } = pair.oldBuild;
      // A new patch in its base changes what it builds.
      if (includedBy(kustomization).some((base) => patched.has(base) || outdated.has(base)))
        outdated.add(kustomization);
      if (pair.added.length === 0 || outdated.has(kustomization)) continue;
      const count = this.patches.size;
      const applied = attempt.applied.get(idOf(pair.before.origin)) ?? [];
      const isSafe = !applied.some(({ check, fix }) => check === pair.check && fix === "unsafe");
      const fault = this.mend(pair, isSafe);
      if (fault) faults.push(fault);
      if (this.patches.size > count) patched.add(kustomization);
    }
    return { hasChanged: patched.size > 0, faults };
  }

  private mend(pair: Pair, isSafe: boolean): Fault | undefined {
    const { oldBuild, before, added, check } = pair;
    const { file, root } = oldBuild.kustomization;
    const { kind, name } = nameOf(before.origin.value);
    const changers = changersOf(before);
    const isOwn = changers.every((changer) => changer === file);
    const change = `${isLive(before) ? "changes" : "deletes"} this ${kind}`;
    const subject = isOwn ? `${file} ${change}` : `${changers.join(" and ")} ${change} in the build of ${file}`;
    if (!isLive(before)) return { pair, level: "breaks", cause: subject };
    const expected = this.baseline.preview(before.value, oldBuild);
    const findings = expected.findings.filter(
      ({ transform, severity }) => check?.split("/")[0] === transform && severity !== "note",
    );
    const kindsOf = (values: readonly (Value | undefined)[]) => values.map((value) => nameOf(value).kind);
    const kinds = kindsOf(expected.added);
    if (!equal(kinds, kindsOf(added.map(({ value }) => value)))) {
      const obstacle = findings.find(({ applied, consequence }) => !applied && !consequence);
      const needs = `${subject}, so that it needs ${kinds.join(", ") || "no new object"} there, and a patch cannot add or leave out objects`;
      return {
        pair,
        level: obstacle?.fix === "unsafe" ? "differs" : "breaks",
        cause: obstacle ? `${subject}. ${inWords(obstacle)}` : needs,
      };
    }
    for (const [index, object] of added.entries()) {
      const operations = operationsBetween(get(object.value, "spec"), get(expected.added[index], "spec"), ["spec"]);
      if (operations.length === 0) continue;
      const written = nameOf(object.origin.value);
      const key = `${file} ${idOf(before.origin)} ${written.kind} ${written.name}`;
      if (this.patches.has(key) || !this.baseline.tree.texts.has(file))
        return { pair, level: "breaks", cause: `${subject}, and the new ${written.kind} would not follow` };
      const namespace = stringAt(object.origin.value, "metadata", "namespace");
      const target = { kind: written.kind, name: written.name, ...(namespace && { namespace }) };
      const patch = stringify(operations, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 });
      const what = changers.length > 0 ? changers.join(" and ") : "this build";
      this.patches.set(key, {
        snippet: root,
        edits: [{ op: "append", path: [keyAsWritten(root.value, "patches")], value: { target, patch } }],
        message: `Patch the new ${written.kind} ${written.name} to match what ${what} makes of the ${kind} ${name}.`,
        causes: [idOf(before.origin)],
        ...(check && { check }),
      });
    }
    // With --unsafe the patches are written, and the finding still has to say what is unsafe in this build.
    const risk = isSafe ? findings.find(({ fix }) => fix === "unsafe") : undefined;
    return (
      risk && {
        pair,
        level: "differs",
        cause: `${subject}. ${inWords({ ...risk, message: risk.notes?.length ? "" : risk.message })}`,
      }
    );
  }
}

/** A finding with its notes, as the end of a sentence. */
function inWords({ message, notes = [] }: Finding): string {
  return [message, ...notes].join(" ").trim().replace(/\.$/, "");
}

function operationsBetween(from: Value | undefined, to: Value | undefined, path: Path): Value[] {
  if (equal(from, to)) return [];
  if (to === undefined) return [{ op: "remove", path: pointerTo(path) }];
  const isAlike = (isMap(from) && isMap(to)) || (isList(from) && isList(to) && from.length === to.length);
  if (!isAlike) return [{ op: from === undefined ? "add" : "replace", path: pointerTo(path), value: to }];
  const keys = new Set([...Object.keys(from), ...Object.keys(to)]);
  return [...keys].flatMap((key) => operationsBetween(get(from, key), get(to, key), [...path, key]));
}
