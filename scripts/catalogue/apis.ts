// Works out each API's life from what the surveyed servers serve and say.
import type { ApiRow } from "../../src/kube/apis.ts";
import { minorOf } from "../../src/kube/release.ts";
import { type Dates, KNOWN_DATES, UNSURVEYED } from "./lifecycle.ts";
import type { Survey } from "./survey.ts";

interface Named {
  readonly apiVersion: string;
  readonly kind: string;
}

const nameOf = (api: Named) => `${api.apiVersion} ${api.kind}`;

/** The surveys are in order, oldest first. */
export function apiRows(surveys: readonly Survey[]): ApiRow[] {
  const seen = new Map(surveys.flatMap((each) => each.available).map((api) => [nameOf(api), api]));
  // A stand-in that let the old group scale replication controllers. Nobody could create one.
  seen.delete("extensions/v1beta1 ReplicationControllerDummy");
  const rows = [...seen.values()].map((api) => surveyedRow(api, api.resource, surveys));
  for (const [apiVersion, kind, resource, introduced, removed] of UNSURVEYED) {
    rows.push({ apiVersion, kind, resource, introduced, removed, stock: false });
  }
  return rows.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
}

function surveyedRow({ apiVersion, kind }: Named, resource: string, surveys: readonly Survey[]): ApiRow {
  const name = nameOf({ apiVersion, kind });
  const isThis = (api: Named) => nameOf(api) === name;
  const stock = surveys.some((each) => each.stock.some(isThis));
  // An API that is on by default ends when a stock cluster drops it, even if a flag brings it back for a while.
  const isServed = (each: Survey) => (stock ? each.stock : each.available).some(isThis);
  const next = surveys[surveys.findLastIndex(isServed) + 1];
  const warning = surveys.flatMap((each) => each.available).findLast((api) => isThis(api) && api.warning)?.warning;
  const announced = (phrase: string) => new RegExp(`${phrase} in v(1\\.\\d+)`).exec(warning ?? "")?.[1];

  const known = knownDates({ apiVersion, kind });
  const introduced = known.introduced ?? surveys.find(isServed)?.release ?? "";
  const deprecated = announced("deprecated") ?? known.deprecated;
  const removed = known.removed ?? (next ? next.release : announced("unavailable"));

  for (const each of surveys) {
    const minor = minorOf(each.release);
    if (isServed(each) !== (minor >= minorOf(introduced) && !(removed && minor >= minorOf(removed)))) {
      throw new Error(`${name} would live from ${introduced} to ${removed}, but the ${each.release} server disagrees`);
    }
  }
  return {
    apiVersion,
    kind,
    resource,
    introduced,
    ...(deprecated && { deprecated }),
    ...(removed && { removed }),
    stock,
  };
}

function knownDates(api: Named): Dates {
  const rows = KNOWN_DATES.filter(([apis]) => {
    const [apiVersion, ...kinds] = apis.split(" ");
    return apiVersion === api.apiVersion && (kinds.length === 0 || kinds.includes(api.kind));
  });
  return Object.assign({}, ...rows.map(([, dates]) => dates));
}
