// A repository often holds one Ingress several times, once for each environment. The folders tell what goes with which.
import { indexBy } from "../shared/lists.ts";

interface InFile {
  readonly file: string;
}

/** Picks some objects of a list for one file, in the list's order. */
type Picker<T> = (from: InFile) => readonly T[];

const knownPlaces = new WeakMap<InFile, string[]>();

/** The folders that lead to an object's file, and then the file. The first is "", which all objects share. */
export function placesOf(object: InFile): string[] {
  const { file } = object;
  const places = knownPlaces.get(object) ?? [...file.matchAll(/^|[/\\]|$/g)].map(({ index }) => file.slice(0, index));
  knownPlaces.set(object, places);
  return places;
}

/** An object goes with the copies in the deepest place that it shares with any. `copies` holds the places of all. */
export function meetingPlace(object: InFile, copies: ReadonlySet<string>): string {
  return placesOf(object).findLast((place) => copies.has(place)) ?? "";
}

/** Picks the objects that go with one of the copies. */
export function byCopy<T extends InFile>(objects: readonly T[], copies: ReadonlySet<string>): Picker<T> {
  const byPlace = indexBy(objects.entries(), ([, object]) => [meetingPlace(object, copies)]);
  return (copy) =>
    placesOf(copy)
      .flatMap((place) => byPlace.get(place) ?? [])
      .sort(([one], [other]) => one - other)
      .map(([, object]) => object);
}

/** Picks the objects that share the deepest place with a file. */
export function byNearness<T extends InFile>(objects: readonly T[]): Picker<T> {
  const byPlace = indexBy(objects, placesOf);
  return (from) => byPlace.get(placesOf(from).findLast((place) => byPlace.has(place)) ?? "") ?? [];
}
