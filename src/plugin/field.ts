import type { Schema } from "./cluster.ts";

export type Value = null | boolean | number | string | readonly Value[] | { readonly [key: string]: Value };

/** Keys and list indexes from the root of a document. */
export type Path = readonly (string | number)[];

/** Where a new key goes among its siblings. A hint: by default it goes last, or where the field that moves into it was. */
export interface Placement {
  readonly before?: string;
  readonly after?: string;
}

export interface SetOptions extends Placement {
  /** A comment for the end of the line, left out in JSON and flow collections. */
  readonly comment?: string;
  /** In a Helm template, a pipeline: the new field is written inside `{{- if … }}`. */
  readonly onlyIf?: string;
}

/** A comment for a new object. */
export interface NewComment {
  /** The field of the new object that it belongs to. An empty path puts it above the object. */
  readonly path: Path;
  /** A field of the current object whose comments are copied. For the object itself, those above its first key. */
  readonly from?: Field;
  /** A comment of your own, for the line above. */
  readonly text?: string;
}

export interface AddOptions {
  readonly comments?: readonly NewComment[];
  /** In a template, the new object goes after the conditions that surround the current one, and not inside them. */
  readonly unconditional?: boolean;
}

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** One change, as data. Get edits from a field's methods: their other properties are not part of the contract. */
export interface Edit {
  readonly op: string;
  readonly path: Path;
}

/**
 * A place in a document, which need not exist. Reading never throws. The editing methods change nothing: they return
 * edits for `report`. The edits of one fix apply in order, create missing parent maps, and use the list indexes that
 * the transform saw. So edit inside a field first and move it afterwards.
 */
export interface Field {
  readonly path: Path;
  /** The key as written, or the index in a list. Undefined for the root of a document. */
  readonly key: string | number | undefined;
  readonly parent: Field | undefined;

  /**
   * `absent` is a missing key or a null. `unknown` is a value that holds a placeholder (`$VAR`, `{{ action }}`),
   * or a missing key that a placeholder could supply.
   */
  readonly state: "known" | "absent" | "unknown";
  /** The key or item is written, even if its value is null or unknown. */
  readonly exists: boolean;
  /** It is written, and its value is a placeholder or a string that holds one. */
  readonly opaque: boolean;
  /** The value as kubectl reads it. A placeholder in it is an opaque string that survives being written back. */
  readonly value: Value | undefined;
  /** Each of these three is the value when it is known and of that type. */
  readonly string: string | undefined;
  readonly number: number | undefined;
  readonly boolean: boolean | undefined;
  readonly isMap: boolean;
  readonly isList: boolean;
  /** A scalar as text: a string with its placeholders as written, any other as spelt (`1.10`, `0644`, `yes`). */
  readonly text: string | undefined;
  /** The scalar is written in quotes or as a block, so it is a string whatever it holds. */
  readonly quoted: boolean;
  /** How many earlier entries of the same map have this key. kubectl ignores them. */
  readonly duplicates: number;
  /** The value came from variables and may be a secret: keep it, and all that derives from it, out of messages. */
  readonly substituted: boolean;
  /** What the cluster takes here. Undefined for custom resources and undeclared keys. */
  readonly schema: Schema | undefined;

  /** In a template, this is written under a condition or loop that its parent is not under. */
  readonly conditional: boolean;
  /** In a Helm template, the pipeline of the one action that makes this value: `.Values.port`. */
  readonly expression: string | undefined;
  /** In a Helm template, `text` with the named templates that it includes written out. */
  readonly expanded: string | undefined;
  /** In a Helm template, what `text` renders to, if no value, release or cluster can change that. */
  readonly constant: string | undefined;
  /** The actions that write whole entries into this collection, such as `{{ toYaml .Values.labels | indent 4 }}`. */
  fragments(): Field[];

  at(...path: Path): Field;
  /** The items of a list; none for anything else. */
  items(): Field[];
  /** The entries of a map; none for anything else. */
  entries(): Field[];

  /** A string stays that string: the editor quotes it where it has to. */
  set(value: Value, options?: SetOptions): Edit;
  /** Sets the field where it is absent, including the renderings of a template that leave a conditional field out. */
  setDefault(value: Value, options?: SetOptions): Edit;
  /** Writes `text` without quotes, so `0644` is a number that keeps its spelling. Text that needs quotes gets them. */
  setUnquoted(text: string): Edit;
  /** Replaces parts of a string's `text`. The rest keeps its placeholders and line breaks. It stays a string. */
  replace(replacements: readonly Replacement[]): Edit;
  /** The field's comments stay. */
  remove(): Edit;
  rename(key: string): Edit;
  /**
   * Takes the field's comments and spelling along. The destination may be the index one past a list's last item.
   * This replaces whatever is at the destination. `Migration.moveTo` refuses to, unless it is asked.
   */
  moveTo(destination: Field, placement?: Placement): Edit;
  copyTo(destination: Field, placement?: Placement): Edit;
  /** Adds an item to a list, and creates the list if it is absent. */
  append(value: Value): Edit;
}

/** One Kubernetes object: a document, or an item of a `List`. */
export interface Resource extends Field {
  /** Each of these three is undefined when it is absent or unknown. */
  readonly apiVersion: string | undefined;
  readonly kind: string | undefined;
  readonly name: string | undefined;
  /** The file that holds it. */
  readonly file: string;
  /** Tells it from every other object of the run, and is the same for its entry in `context.objects`. */
  readonly id: string;
  /** A patch for another object: rename and reshape what it has, and give it no defaults. */
  readonly partial: boolean;
  /**
   * The object that reaches the cluster, once Kustomize has applied its patches and labels; otherwise the resource.
   * Read it to learn what an old server would have implied. It cannot be edited.
   */
  readonly built: Field;
  /** A build that manifix cannot see or follow may still add to it, so a missing field is no fault. */
  readonly incomplete: boolean;
  /** The user gave it to describe the cluster, as with `--crds`. It is not one of the files to fix. */
  readonly given: boolean;
  /** The same object as the cluster has it, if the user gave that with `--live`. It cannot be edited. */
  readonly live: Resource | undefined;
  /** The text of its document, with any template actions as they are written. */
  readonly source: string;
  /** The pod spec of a Pod, a workload or a job. Its parent also holds the pod's `metadata`. */
  podSpec(): Field | undefined;
  /** The containers, init containers and ephemeral containers of `podSpec()`. */
  containers(): Field[];
  /** The fields whose key is written more than once. */
  duplicated(): Field[];
  /** The fields whose key or scalar value holds a placeholder, in the order written. */
  placeholders(): Field[];

  /**
   * Writes another object after this one, in the same file. A string is YAML or template text, written as it stands.
   * The new object is checked and fixed like any other, and is added only once however often it is asked for.
   */
  addObject(object: Value, options?: AddOptions): Edit;
  /** Removes the whole object. Its comments stay, unless the same fix copies them to a new object. */
  removeObject(): Edit;
}
