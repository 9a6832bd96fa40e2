// pkg/apis/core/validation: ConfigMaps, Secrets and Namespaces. No message here shows a value.

import type { Field } from "../../../src/plugin/index.ts";
import { isValueMap } from "../../shared/values.ts";
import type { Node, Rule } from "../node.ts";
import { base64, dataKey, decoded, isBase64, matching } from "../syntax.ts";
import type { Table } from "../table.ts";
import { choice, each, inner } from "../vocabulary.ts";
import { finalizer } from "./metadata.ts";

const MOST_BYTES = 1024 * 1024;

const fitsInEtcd =
  (plain: string, encoded: string): Rule =>
  (object) => {
    const lengthOf = (key: string) =>
      Object.values(object.child(key).value ?? {}).reduce((sum: number, value) => sum + String(value).length, 0);
    if (lengthOf(plain) + (lengthOf(encoded) * 3) / 4 > MOST_BYTES * 1.02)
      object.refuse("size", `${object.label} holds more than 1 MiB of data. Split it, or keep the data in a volume.`);
  };

function encodedSecret(node: Node): void {
  if (isBase64(node.text)) return;
  const unsafe = (field: Field) => {
    const data = field.parent as Field;
    const plain = (data.parent as Field).at("stringData");
    const place = plain.at(field.key as string);
    if (place.exists) return [];
    return data.entries().length === 1 && !plain.exists ? [data.rename("stringData")] : [field.moveTo(place)];
  };
  // A long run of base64 digits is more likely cut short than plain text.
  const isPlainText = !/^[A-Za-z\d+/\r\n]{24,}=*\s*$|=\s*$|^<.*>$/.test(node.text);
  const remedy = isPlainText
    ? "Move it to stringData, or encode it."
    : "Encode it again, or move the plain text to stringData.";
  node.refuse(
    "base64",
    `The value of ${node.label} is not base64, as all values under a Secret's data must be. ${remedy}`,
    isPlainText ? { unsafe } : {},
  );
}

/** What each built-in type of Secret must hold. Any one key of an inner list will do. */
const KEYS_BY_TYPE: Readonly<Record<string, readonly (readonly string[])[]>> = {
  "kubernetes.io/tls": [["tls.crt"], ["tls.key"]],
  "kubernetes.io/dockerconfigjson": [[".dockerconfigjson"]],
  "kubernetes.io/dockercfg": [[".dockercfg"]],
  "kubernetes.io/basic-auth": [["username", "password"]],
  "kubernetes.io/ssh-auth": [["ssh-privatekey"]],
};
const ACCOUNT = "kubernetes.io/service-account.name";

function holdsWhatItsTypeNeeds(type: Node): void {
  if (type.text === "kubernetes.io/service-account-token" && !type.beside("metadata", "annotations", ACCOUNT).isSet)
    type.refuse("secret-type", `A service account token needs the annotation ${ACCOUNT}. Add it.`);
  for (const keys of Object.hasOwn(KEYS_BY_TYPE, type.text) ? (KEYS_BY_TYPE[type.text] ?? []) : []) {
    const places = keys.flatMap((key) => [type.beside("stringData", key), type.beside("data", key)]);
    const entry = places.find(({ key, outer }) => Object.hasOwn(Object(outer.value), key));
    if (!entry || (type.text.endsWith("ssh-auth") && !entry.isSet))
      type.refuse(
        "secret-type",
        `A Secret of this type needs the key ${keys.join(" or ")}. Add it, or use the type Opaque.`,
      );
    else if (type.text.includes("docker")) dockerConfig(entry);
  }
}

function dockerConfig(entry: Node): void {
  const isEncoded = entry.parent?.key === "data";
  if ((isEncoded && !isBase64(entry.text)) || isJSONObject(isEncoded ? decoded(entry.text) : entry.text)) return;
  entry.refuse(
    "secret-type",
    `${entry.label} is not a JSON object. Make it with kubectl create secret docker-registry.`,
  );
}

function isJSONObject(text: string): boolean {
  try {
    const value = JSON.parse(text);
    // Go reads null as an empty map.
    return value === null || isValueMap(value);
  } catch {
    return false;
  }
}

const notInData: Rule = (entry) =>
  entry.outer.beside("data", String(entry.key)).exists &&
  entry.refuse("duplicate", `${entry.label} is in both data and binaryData. Remove it from one.`, { at: "key" });

const POD_SECURITY = /^pod-security\.kubernetes\.io\/(?:(enforce|audit|warn)(-version)?$)?/;

/** The Pod Security admission plugin is on by default, and refuses a Namespace whose labels it cannot read. */
function podSecurityLabel(label: Node): void {
  const [prefix, mode, version] = POD_SECURITY.exec(String(label.key)) ?? [];
  if (prefix && mode && label.since("1.23")) (version ? policyVersion : policyLevel)(label);
}

const policyLevel = choice("privileged", "baseline", "restricted");
const policyVersion = matching("choice", "latest, or a version such as v1.34", /^(?:latest|v1\.(?:0|[1-9]\d*))$/);

export const data: Table = {
  ConfigMap: {
    self: fitsInEtcd("data", "binaryData"),
    data: dataKey.keys,
    binaryData: [dataKey.keys, each(base64, notInData)],
  },
  Secret: {
    self: fitsInEtcd("stringData", "data"),
    data: [dataKey.keys, each(encodedSecret)],
    stringData: dataKey.keys,
    type: holdsWhatItsTypeNeeds,
  },
  Namespace: { metadata: inner("labels", each(podSecurityLabel)) },
  NamespaceSpec: { finalizers: each(finalizer) },
};
