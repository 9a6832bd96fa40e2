// The statements of a template: the actions that branch, loop or write whole lines. YAML is read one variant at a
// time. In a variant, every `if` shows one of its branches.
import { columnOf, countWhile, lineEnd, lineStart, startingIn } from "../text/lines.ts";
import { applySplices } from "../text/splice.ts";
import { bodyOf, conditionIn, isDefinition, outputColumn, type Role, roleOf } from "./actions.ts";
import { ACTION, FRAGMENT, unmask } from "./masks.ts";

export interface Variant {
  /** Picks the branch that each `if` shows, as an odometer does: an outer one turns faster than those inside it. */
  readonly branch: number;
  /** Whether a condition holds on the target cluster. Undefined when that is not known. */
  readonly decide?: ((condition: string) => boolean | undefined) | undefined;
}

/** The text between two statements is written under the same conditions if it has the same scope. */
export interface Scope {
  readonly parent?: Scope;
  readonly chain?: Chain;
}

/** An `if` with its `else`s, or a loop. */
export interface Chain {
  readonly branches: Statement[];
  end?: Statement;
}

export interface Statement {
  readonly start: number;
  /** A branch that the variant does not show is part of the statement that opens it. */
  end: number;
  readonly action: string;
  readonly role: Role;
  /** That of the text after it. */
  scope: Scope;
  /** It opens a branch that the target never takes. */
  dead?: boolean;
  /** An `else` that the editor added. Nothing in it needs fixing, so no variant shows it. */
  readonly added?: boolean;
  /** YAML follows it on its line, whose column therefore depends on the rendering. */
  readonly isEntangled?: boolean;
}

/** The variants of a template are read in a row and have the same statements, so those are found only once. */
let latest = { text: "", statements: [] as readonly Statement[] };

export class Structure {
  readonly statements: Statement[] = [];
  /** How many variants it takes to show every branch. */
  variants = 1;
  entangled: Statement | undefined;
  private readonly root: Scope = {};

  constructor(
    private readonly text: string,
    variant: Variant,
  ) {
    if (text === "") return;
    if (latest.text !== text) latest = { text, statements: this.findStatements() };
    const all = latest.statements.map((statement) => ({ ...statement, scope: this.root }));
    this.entangled = all.find(({ isEntangled }) => isEntangled);
    if (all.length > 0) this.show(all, chainsOf(all), variant);
  }

  scopeAt(offset: number): Scope {
    return this.before(offset)?.scope ?? this.root;
  }

  /** The text at an offset is written whatever the values are. */
  isUnconditional(offset: number): boolean {
    const isHidden = this.statements.some(({ start, end }) => start <= offset && offset < end);
    return !isHidden && this.scopeAt(offset) === this.root;
  }

  /** The last statement that ends by an offset. */
  before(offset: number): Statement | undefined {
    const count = this.statements.length > 0 ? countWhile(this.statements, ({ end }) => end <= offset) : 0;
    return count > 0 ? this.statements[count - 1] : undefined;
  }

  /** Whenever one of two keys is written, so is the other, and in the same map. */
  areWrittenTogether(first: number, second: number): boolean {
    const encloses = (outer: Scope, inner: Scope | undefined): boolean =>
      inner !== undefined && (inner === outer || encloses(outer, inner.parent));
    const [a, b] = [this.scopeAt(first), this.scopeAt(second)];
    // An action between them may start another item of a list.
    const separates = ({ role, action, start }: Statement) =>
      role === "output" && (outputColumn(action, columnOf(this.text, start)) ?? -1) < columnOf(this.text, second);
    return (encloses(a, b) || encloses(b, a)) && !this.between(first, second).some(separates);
  }

  /** The statements that start in a range. */
  between(start: number, end: number): Statement[] {
    return startingIn(this.statements, start, end);
  }

  /** The text with line breaks in place of the statements, which YAML passes over at any indentation. */
  visibleText(): string {
    const blanks = this.statements.map(({ start, end }) => ({ start, end, text: "\n".repeat(end - start) }));
    return applySplices(this.text, blanks);
  }

  private findStatements(): Statement[] {
    const statements: Statement[] = [];
    let line = { start: 0, end: -1, alone: false, textEnd: 0 };
    for (const { 0: masked, index: start } of this.text.matchAll(ACTION)) {
      if (start > line.end) line = this.lineAround(start);
      const action = unmask(masked);
      const role = roleOfGroup(action);
      const isLast = start >= line.textEnd;
      // After a key, `indent` only renders as YAML if its text starts with a line break, as that of `nindent` does.
      const indent = /\b(n?)indent\s+\d+\s*-?\}\}$/.exec(action);
      const startsLine = indent && (indent[1] || /:[ \t]+$/.test(this.text.slice(line.start, start)));
      const writesLines = line.alone || (isLast && startsLine);
      const end = start + masked.length;
      const isInValue = !isLast || (!line.alone && this.text.slice(end, line.end).search(ACTION) >= 0);
      if (role === "output" ? !writesLines : role === "silent" && isInValue) continue;
      const isEntangled = !isLast && !/^\s*#/.test(this.text.slice(line.start, start));
      statements.push({ start, end, action, role, scope: this.root, added: masked.includes(FRAGMENT), isEntangled });
    }
    return statements;
  }

  private lineAround(offset: number) {
    const [start, end] = [lineStart(this.text, offset), lineEnd(this.text, offset)];
    const rest = this.text.slice(start, end).replace(ACTION, (action) => " ".repeat(action.length));
    const length = rest.replace(/(?:^|\s)#.*/, "").trimEnd().length;
    return { start, end, alone: rest.trim() === "", textEnd: start + length };
  }

  private show(all: readonly Statement[], chains: ReadonlyMap<Statement, Chain>, variant: Variant): void {
    let scope = this.root;
    let hiddenUntil = 0;
    const entered = new Map<Chain, { live: Statement[]; parent: Scope; own: number }>();
    let stride = 1;
    const enter = (statement: Statement, chain: Chain) => {
      const { live, parent, own } = entered.get(chain) ?? {
        live: liveBranches(chain, variant),
        parent: scope,
        own: stride,
      };
      entered.set(chain, { live, parent, own });
      stride = statement === chain.end ? own : own * Math.max(1, live.length);
      this.variants = Math.max(this.variants, stride);
      const isCertain = live.length === 1 && isAlwaysTaken(chain, statement, variant);
      scope = statement === chain.end || isCertain ? parent : { parent, chain };
      if (statement === chain.end || statement === live[Math.floor(variant.branch / own) % live.length]) return;
      statement.dead = !live.includes(statement);
      hiddenUntil = (chain.branches[chain.branches.indexOf(statement) + 1] ?? chain.end)?.start ?? this.text.length;
      statement.end = hiddenUntil;
    };
    // A chain that an earlier document opened starts, for this one, at its start.
    const inherited = [...new Set(chains.values())].filter(({ branches }) => branches[0]?.action === "").reverse();
    const openers = inherited.map((chain) => [chain.branches[0] as Statement, chain] as const);
    for (const [statement, chain] of [...openers, ...all.map((each) => [each, chains.get(each)] as const)]) {
      if (statement.start < hiddenUntil) continue;
      if (chain) enter(statement, chain);
      statement.scope = scope;
      this.statements.push(statement);
    }
  }
}

/** A joined block is one action, which writes something unless it is a `define` or all its parts are silent. */
function roleOfGroup(action: string): Role {
  const role = roleOf(action);
  if ((role !== "if" && role !== "loop") || !/end\w*\s*[-~]?\s*[%}]?\}$/.test(action) || !/\}.*\{/s.test(action))
    return role;
  if (isDefinition(action)) return "silent";
  const output = action.replace(/\{\{.*?\}\}|\{%.*?%\}/gs, (part) => (roleOf(part) === "output" ? part : ""));
  return output.trim() === "" ? "silent" : "output";
}

function chainsOf(statements: readonly Statement[]): Map<Statement, Chain> {
  const chains = new Map<Statement, Chain>();
  const open: Chain[] = [];
  for (const statement of statements) {
    const { role, scope } = statement;
    if (role === "silent" || role === "output") continue;
    if (role === "if" || role === "loop") open.push({ branches: [] });
    else if (open.length === 0) open.push({ branches: [{ start: 0, end: 0, action: "", role: "if", scope }] });
    const chain = open.at(-1) as Chain;
    chains.set(statement, chain);
    if (role === "end") (open.pop() as Chain).end = statement;
    else chain.branches.push(statement);
  }
  return chains;
}

function holds({ action, role }: Statement, { decide }: Variant): boolean | undefined {
  if (role === "else") return true;
  const condition = conditionIn(bodyOf(action));
  return condition === undefined ? undefined : decide?.(condition);
}

function liveBranches({ branches }: Chain, variant: Variant): Statement[] {
  const live: Statement[] = [];
  for (const branch of branches) {
    const truth = holds(branch, variant);
    if (truth !== false && !branch.added) live.push(branch);
    if (truth) break;
  }
  return live;
}

function isAlwaysTaken({ branches }: Chain, branch: Statement, variant: Variant): boolean {
  const earlier = branches.slice(0, branches.indexOf(branch));
  return holds(branch, variant) === true && earlier.every((each) => holds(each, variant) === false);
}
