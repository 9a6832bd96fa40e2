// The findings that a repository has accepted for now. A run neither reports nor fixes them.

import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { resultOf } from "../engine/result.ts";
import type { FindingIdentity, Result, TracedFinding } from "../engine/types.ts";
import { remembered } from "../text/remembered.ts";
import { type Entries, keyOf, readBaseline, writeBaseline } from "./baseline-file.ts";
import { relativeTo } from "./paths.ts";

export interface Baseline {
  /** The file's real path, which a folder's search must not take for a manifest. */
  readonly path: string;
  isKnown(identity: FindingIdentity): boolean;
  /** Takes the known findings out of a result, and counts them. It is pure, and `known` is plain data. */
  sift(result: Result): { readonly result: Result; readonly known: Entries };
  /** Notes that a file was checked, and what `sift` found in it. `ran` tells whether a check was on for it. */
  tally(file: string, known: Entries, ran: (check: string) => boolean): void;
  counts(): { readonly known: number; readonly unmatched: number };
  /** Writes what was tallied. Entries for files and checks that the run did not cover stay. Returns how many it holds. */
  save(): number;
}

/** When `updating`, every finding counts as known, so the files are seen just as a later run will see them. */
export function openBaseline(path: string, updating: boolean): Baseline {
  const folder = dirname(resolve(path));
  const recorded = updating && !existsSync(path) ? new Map<string, Entries>() : readBaseline(path);
  const current = new Map(recorded);
  const names = new Map<string, string>();
  const nameOf = (file: string) => remembered(names, file, () => relativeTo(folder, resolve(file)));
  const allowed = (file: string, key: string) => (updating ? Infinity : (recorded.get(nameOf(file))?.get(key) ?? 0));
  const surviving = () => new Map([...current].filter(([file]) => existsSync(resolve(folder, file))));
  let hidden = 0;

  return {
    path: existsSync(path) ? realpathSync.native(path) : resolve(path),
    isKnown: (identity) => allowed(identity.file, keyOf(identity)) > 0,
    sift(result) {
      const known = new Map<string, number>();
      const isNew = (finding: TracedFinding) => {
        if (finding.applied || finding.consequence) return true;
        const key = keyOf(finding);
        const count = known.get(key) ?? 0;
        if (count >= allowed(result.file, key)) return true;
        known.set(key, count + 1);
        return false;
      };
      const findings = result.findings.filter(isNew);
      return { result: known.size > 0 ? resultOf({ ...result, findings }) : result, known };
    },
    tally(file, known, ran) {
      const untried = [...(recorded.get(nameOf(file)) ?? [])].filter(([key]) => !ran(JSON.parse(key).check));
      current.set(nameOf(file), new Map([...untried, ...known]));
      hidden += sizeOf([known]);
    },
    counts() {
      const kept = [...surviving()].flatMap(([file, entries]) => (recorded.has(file) ? entries : []));
      return { known: hidden, unmatched: sizeOf(recorded.values()) - sizeOf(kept) };
    },
    save() {
      const entries = surviving();
      writeBaseline(path, entries);
      return sizeOf(entries.values());
    },
  };
}

function sizeOf(files: Iterable<Entries>): number {
  return [...files].flatMap((entries) => [...entries.values()]).reduce((sum, count) => sum + count, 0);
}
