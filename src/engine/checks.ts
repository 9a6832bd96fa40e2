// What the user's choices mean for one check.
import type { Check, Severity, Transform } from "../plugin/index.ts";
import { remembered } from "../text/remembered.ts";
import { syntax } from "./syntax.ts";
import type { Settings } from "./types.ts";

export interface ChosenCheck {
  readonly transform: Transform;
  readonly id: string;
  readonly declared: Check | undefined;
  /** Its id, its transform's name and any name that it had before. Each of them chooses it or silences it. */
  readonly names: readonly string[];
}

const chosen = new WeakMap<Transform, Map<string | undefined, ChosenCheck>>();

/** `name` is undefined for a finding that names no check. */
export function checkOf(transform: Transform, name: string | undefined): ChosenCheck {
  const known = chosen.get(transform)?.get(name);
  if (known) return known;
  const declared = name === undefined ? undefined : transform.checks?.[name];
  const id = name === undefined ? transform.name : `${transform.name}/${name}`;
  const check = {
    transform,
    id,
    declared,
    names: [id, transform.name, ...(declared?.formerly ? [declared.formerly] : [])],
  };
  remembered(chosen, transform, () => new Map()).set(name, check);
  return check;
}

export function checksOf(transform: Transform): ChosenCheck[] {
  return Object.keys(transform.checks ?? {}).map((name) => checkOf(transform, name));
}

export function checkWithId(id: string, { transforms }: Settings): ChosenCheck | undefined {
  const [name, check] = id.split("/");
  const transform = [syntax, ...transforms].find((each) => each.name === name);
  return transform && checkOf(transform, check);
}

/** The check that reports a format's notices about a topic. */
export function checkAbout(topic: string, { transforms }: Settings): ChosenCheck | undefined {
  for (const transform of [syntax, ...transforms]) {
    for (const name in transform.checks) if (transform.checks[name]?.topic === topic) return checkOf(transform, name);
  }
  return undefined;
}

export function isOn({ transform, id, names }: ChosenCheck, { selection, variables }: Settings): boolean {
  if (!selection || (!selection.only && selection.skip.length === 0)) return true;
  const { only, skip, with: asked } = selection;
  if (transform.substitutes && variables) return id === transform.name || !skip.includes(id);
  if (names.some((name) => skip.includes(name))) return false;
  return !only || transform === syntax || names.some((name) => only.includes(name) || asked.includes(name));
}

/** Whether its fix has to be asked for, and was not. A former name asks only for the finding that it used to give. */
export function waitsForRequest(check: ChosenCheck, severity: Severity, { selection }: Settings): boolean {
  const { id, transform, declared } = check;
  const isOptional = (declared?.onRequest && severity !== "error") || (declared?.formerly && selection?.only);
  const named = isOptional ? [...(selection?.only ?? []), ...(selection?.with ?? [])] : undefined;
  return named !== undefined && !named.includes(id) && !named.includes(transform.name);
}

export function severityOf({ id, transform, declared }: ChosenCheck, own: Severity, { selection }: Settings): Severity {
  const severities = selection?.severities;
  if (severities && Object.hasOwn(severities, id)) return severities[id] as Severity;
  if (severities && Object.hasOwn(severities, transform.name)) return severities[transform.name] as Severity;
  return selection?.strict && declared?.strict && own === "warning" ? "error" : own;
}
