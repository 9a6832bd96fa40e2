// Works out each API's life from what the surveyed servers serve and say.
import { minorOf } from "../../src/kube/release.ts";
import type { Api } from "../../src/plugin/index.ts";
import { type Dates, KNOWN_DATES, UNSURVEYED } from "./lifecycle.ts";
import { type Named, nameOf, type Survey } from "./survey.ts";

interface ApiRow extends Omit<Api, "group" | "version"> {
  /** Served without a flag. */
  readonly stock: boolean;
}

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
  const sightings = surveys.flatMap((each) => each.available).filter(isThis);
  const warning = sightings.findLast((api) => api.warning)?.warning;
  const planned = sightings.at(-1)?.dates;
  const announced = (phrase: string) => new RegExp(`${phrase} in v(1\\.\\d+)`).exec(warning ?? "")?.[1];

  // The table's row for a whole version does not speak of the kinds that join it later.
  const known = surveys.find(isServed)?.derived ? {} : knownDates({ apiVersion, kind });
  const introduced = known.introduced ?? surveys.find(isServed)?.release ?? "";
  const deprecated = announced("deprecated") ?? known.deprecated ?? planned?.deprecated;
  const removed = known.removed ?? next?.release ?? planned?.removed ?? announced("unavailable");
  // An alpha API may be dropped before the day that was set for its deprecation.
  const wasDeprecated = deprecated && !(removed && minorOf(deprecated) >= minorOf(removed));

  for (const each of surveys) {
    const minor = minorOf(each.release);
    if (isServed(each) !== (minor >= minorOf(introduced) && !(removed && minor >= minorOf(removed)))) {
      throw new Error(`${name} would live from ${introduced} to ${removed}, but ${each.release} disagrees`);
    }
  }
  return {
    apiVersion,
    kind,
    resource,
    introduced,
    ...(wasDeprecated && { deprecated }),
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
