// Labels, annotations, name prefixes and suffixes, namespaces, replica counts and images.
import type { Path, Value } from "../../../plugin/index.ts";
import { get, isList, isMap, listAt, mapAt, put, stringAt } from "../../../yaml/values.ts";
import type { ConfiguredSpec, FieldSpec, Setter } from "../model.ts";
import { settingOf, textOf } from "../read/snippets.ts";
import { specsIn, updateFields, withMoreSpecs } from "./field-specs.ts";
import {
  type BuiltObject,
  changed,
  hasHadName,
  isClusterScoped,
  type LiveObject,
  withNameRemembered,
} from "./objects.ts";
import { isOfType, matches, typeOf } from "./selectors.ts";

const KEEPS_ITS_NAME = /^(?:CustomResourceDefinition|APIService|Namespace)$/;

export function setterOf(
  setter: Setter,
  configured: readonly ConfiguredSpec[],
  merged?: number,
): (object: LiveObject) => BuiltObject {
  // An entry of `labels`, which is the one with a fallback, merges them all once more.
  const inSections = setter.sections.map((section) =>
    specsIn(section, configured, setter.fallback ? undefined : merged),
  );
  const specs = [...inSections, setter.fallback ? [setter.fallback] : []].reduce(
    withMoreSpecs<FieldSpec>,
    setter.specs,
  );
  const { value: setting } = setter.setting;
  const writing = (update: (field: Value | undefined) => Value | undefined) => (object: LiveObject) =>
    changed(object, setter, (value) => updateFields(value, specs, update));

  switch (setter.sets) {
    case "labels":
    case "annotations": {
      const pairs = mapAt(setting);
      const write = writing((field) => (Object.keys(pairs).length > 0 ? { ...mapAt(field), ...pairs } : field));
      return (object) => {
        const created = Object.keys(pairs).map((key) => pathsWithout(key, object.value, specs));
        const result = write(object);
        return { ...result, twins: [...(result.twins ?? []), ...created.filter(({ length }) => length > 1)] };
      };
    }
    case "prefix":
    case "suffix": {
      const write = writing((field = "") => (setter.sets === "prefix" ? `${setting}${field}` : `${field}${setting}`));
      return (object) => {
        const type = typeOf(object.value);
        if (KEEPS_ITS_NAME.test(type.kind)) return object;
        const renames = specs.some((spec) => spec.path === "metadata/name" && isOfType(spec, type));
        return write(renames ? withNameRemembered(object) : object);
      };
    }
    case "namespace":
      return (object) => changed(withNameRemembered(object), setter, (value) => withNamespace(value, setter, specs));
    case "replicas": {
      const write = writing(() => settingOf(setting, "count") ?? 0);
      const isScaled = (object: LiveObject) =>
        specs.some((spec) => isOfType(spec, typeOf(object.value))) &&
        hasHadName(object, ({ name }) => name === textOf(setting, "name"));
      return (object) => (isScaled(object) ? write(object) : object);
    }
    case "image":
      return (object) => changed(object, setter, (value) => withImage(value, setting, specs));
  }
}

function pathsWithout(key: string, object: Value, specs: readonly FieldSpec[]): Path[] {
  const paths: Path[] = [];
  updateFields(object, specs, (field, _, path) => {
    if (get(field, key) === undefined) paths.push([...path, key]);
    return field;
  });
  return paths;
}

function withNamespace(object: Value, { setting, plugin }: Setter, specs: readonly FieldSpec[]): Value {
  const update = (field: Value | undefined) => (settingOf(plugin, "unsetOnly") === true && field) || setting.value;
  const withOwn = (owner: Value) => put(owner, ["namespace"], update(get(owner, "namespace")));
  const { kind } = typeOf(object);
  let result = isClusterScoped(kind) ? object : put(object, ["metadata"], withOwn(mapAt(object, "metadata")));
  const isBinding = /^(?:Cluster)?RoleBinding$/.test(kind);
  if (isBinding && isList(get(object, "subjects"))) {
    const mode = textOf(plugin, "setRoleBindingSubjects");
    const isMoved = (subject: Value) =>
      mode === "allServiceAccounts"
        ? get(subject, "kind") === "ServiceAccount"
        : mode !== "none" && get(subject, "name") === "default";
    const subjects = listAt(object, "subjects").map((subject) => (isMoved(subject) ? withOwn(subject) : subject));
    result = put(result, ["subjects"], subjects);
  }
  const isHandled = ({ path }: FieldSpec) =>
    path === "metadata/namespace" || (isBinding && path === "subjects/namespace");
  return updateFields(result, specs, (field, spec) => (isHandled(spec) ? field : update(field)));
}

function withImage(object: Value, entry: Value, specs: readonly FieldSpec[]): Value {
  if (get(object, "kind") === "CustomResourceDefinition") return object;
  const update = (image: Value | undefined) => (typeof image === "string" ? replacedImage(image, entry) : image);
  // Any list of containers counts, at any depth and in any kind.
  const visit = (value: Value, key: string): Value => {
    if (isMap(value)) {
      return Object.entries(value).reduce<Value>((map, [name, child]) => {
        const visited = visit(child, name);
        return visited === child ? map : put(map, [name], visited);
      }, value);
    }
    if (!isList(value)) return value;
    const items = value.map((item) => {
      const image = /^(?:containers|initContainers)$/.test(key) ? stringAt(item, "image") : undefined;
      return update(image) === image ? visit(item, "") : put(item, ["image"], update(image));
    });
    return items.some((item, index) => item !== value[index]) ? items : value;
  };
  return updateFields(visit(object, ""), specs, update);
}

function replacedImage(image: string, entry: Value): string {
  if (!matches(`^${textOf(entry, "name")}(:[\\w.{}-]*)?(@sha256:[\\w.{}-]*)?$`, image)) return image;
  const [, name, oldTag = "", oldDigest = ""] = /^(.*?)(?::([^:/@]*))?(?:@(.*))?$/s.exec(image) ?? [];
  const [newTag, newDigest, tagSuffix] = [textOf(entry, "newTag"), textOf(entry, "digest"), textOf(entry, "tagSuffix")];
  const isPinned = newTag !== "" || newDigest !== "";
  const [tag, digest] = isPinned ? [newTag, newDigest] : [oldTag + tagSuffix, tagSuffix ? "" : oldDigest];
  return `${textOf(entry, "newName") || name}${tag && `:${tag}`}${digest && `@${digest}`}`;
}
