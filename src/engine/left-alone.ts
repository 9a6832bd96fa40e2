// Some fixes come in pairs, such as a route and its Gateway. One must not be made when the user has withheld the other.
import { remembered } from "../text/remembered.ts";
import type { ChosenCheck } from "./checks.ts";
import type { WrittenField } from "./field.ts";
import { identityOf } from "./findings.ts";
import { isSilenced, type Silence, silencesIn } from "./ignore.ts";
import { WrittenResource } from "./resource.ts";
import type { Source } from "./types.ts";

const silences = new WeakMap<Source, readonly Silence[]>();

export function isLeftAlone(field: WrittenField, check: ChosenCheck): boolean {
  const resource = resourceOf(field);
  if (!resource) return false;
  const { reading } = resource;
  const { source, settings } = reading.around;
  const origin = source.originOf?.(resource);
  if (origin) return isLeftAlone(origin.at(...field.path.slice(resource.path.length)) as WrittenField, check);
  const read = () => silencesIn(source, source.format?.findYaml?.(source.text, settings.cluster).regions);
  if (isSilenced(remembered(silences, source, read), check, reading.offsetOf(field.path))) return true;
  return settings.isKnown?.(identityOf({ check, resource, field }, resource)) ?? false;
}

function resourceOf(field: WrittenField | undefined): WrittenResource | undefined {
  return !field || field instanceof WrittenResource ? field : resourceOf(field.parent);
}
