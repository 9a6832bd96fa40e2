// The outline of a template's text: its keys, and the loops and conditions that each stands under.

export interface Block {
  readonly keyword: string;
  readonly pipeline: string;
  /** The actions that lead into it: the opening one, and each `else` up to its own. */
  readonly opening: readonly string[];
  /** The `$name := …` actions directly inside it. */
  readonly declarations: string[];
}

export interface Entry {
  /** `-` for an item of a list. Undefined for an action that writes whole entries. */
  readonly key: string | undefined;
  readonly value: string;
  /** From the outside in. The first is the file itself. */
  readonly blocks: readonly Block[];
  readonly children: Entry[];
  readonly indent: number;
}

export interface Outline {
  readonly root: Entry;
  /** Variables that are given a second value somewhere. */
  readonly reassigned: ReadonlySet<string>;
}

const ACTION = /\{\{-?\s*(\/\*.*?\*\/|.*?)\s*-?\}\}/s;
const LINE = /(?:\{\{.*?\}\}|[^\r\n])+/gs;

/** Text and the insides of actions by turns, with text first. */
export function splitActions(text: string): string[] {
  return text.split(ACTION);
}

export function outline(source: string): Outline {
  let blocks: readonly Block[] = [{ keyword: "", pipeline: "", opening: [], declarations: [] }];
  const root: Entry = { key: "", value: "", blocks, children: [], indent: -1 };
  const reassigned = new Set<string>();
  const open = [root];
  const add = (key: string | undefined, value: string, indent: number) => {
    const depth = open.findLastIndex((each) => each.indent < indent);
    const entry = { key, value, blocks, children: [], indent };
    open[depth]?.children.push(entry);
    if (key !== undefined) open.splice(depth + 1, Infinity, entry);
  };
  /** Whether the action writes nothing. */
  const follow = (action: string): boolean => {
    const [, keyword = "", pipeline = ""] = /^(if|range|with|define|block|else|end)\b\s*(.*)/s.exec(action) ?? [];
    const [, variable = "", colon] = /^(\$\w+)\s*(:?)=/.exec(action) ?? [];
    const outer = blocks.length > 1 ? blocks.slice(0, -1) : blocks;
    if (keyword === "end") blocks = outer;
    else if (keyword === "else") {
      const opening = [...(blocks.at(-1)?.opening ?? []), action];
      blocks = [...outer, { keyword, pipeline, opening, declarations: [] }];
    } else if (keyword) blocks = [...blocks, { keyword, pipeline, opening: [action], declarations: [] }];
    else if (colon) blocks.at(-1)?.declarations.push(action);
    else if (variable) reassigned.add(variable);
    return !!(keyword || variable) || /^(?:\/\*|fail\b)/.test(action);
  };

  for (const [line] of source.replace(/\{\{-?\s*\/\*.*?\*\/\s*-?\}\}/gs, "").matchAll(LINE)) {
    const parts = splitActions(line);
    const actions = parts.filter((_, index) => index % 2 === 1).map((action) => action.replace(/\s*\n\s*/g, " "));
    const text = parts
      .filter((_, index) => index % 2 === 0)
      .join("")
      .trim();
    const column = line.search(/\S/);
    if (text === "") {
      for (const action of actions) {
        const indent = Number(/indent (\d+)/.exec(action)?.[1] ?? column);
        // The items of a list may stand in the column of its key.
        const isInList = open.some((each) => each.indent === indent && /^(?:rules|paths|tls)$/.test(each.key ?? ""));
        if (!follow(action)) add(undefined, action, isInList ? indent + 0.5 : indent);
      }
      continue;
    }
    if (!text.startsWith("#")) {
      const [, dash = "", key, value = ""] =
        /^\s*(-(?: +|$))?(?:["']?([\w./-]+)["']?:(?=\s|$))?(.*)$/s.exec(line) ?? [];
      if (dash) add("-", "", column + 0.5);
      if (key || value.trim()) add(key, value.replace(/\s#[^}]*$/, "").trim(), column + dash.length);
    }
    actions.forEach(follow);
  }
  return { root, reassigned };
}

/** Every entry at a path. There are several where branches each write the key. */
export function entriesAt(entry: Entry, ...path: string[]): Entry[] {
  return path.reduce(
    (found, key) => found.flatMap(({ children }) => children.filter((each) => each.key === key)),
    [entry],
  );
}

export function descendants(entry: Entry): Entry[] {
  return [entry, ...entry.children.flatMap(descendants)];
}
