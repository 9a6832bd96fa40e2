// A chart as Helm puts it together to install it: one set of named templates, and each subchart's values.
import { get, listAt, mapAt, stringAt } from "../../yaml/values.ts";
import type { Chart, Dependency, ValuesFile } from "./chart.ts";
import { filesOf } from "./files.ts";
import type { Definition } from "./go/syntax.ts";
import { Dict, deepCopy, fromData, type GoValue, Unknown } from "./go/values.ts";
import type { TemplateFile } from "./template-file.ts";

/** The chart itself, or a subchart under one of its names. */
export interface Member {
  readonly chart: Chart;
  readonly parent?: Member;
  readonly dependency?: Dependency;
  /** What Helm calls its folder, such as `shop/charts/cache`. */
  readonly path: string;
}

export const INCLUDE = /\{\{[^{}]*?\b(?:include|template)\s+"([^"]*)"[^{}]*\}\}/g;

export class Release {
  /** A parent comes before its subcharts. */
  readonly members: Member[] = [];
  private named: Map<string, { definition: Definition; text: string; doubt?: string }> | undefined;
  private defaults: ReadonlyMap<Member, Dict> | undefined;

  /** `overrides` is a file that is given with `--values`. */
  constructor(
    chart: Chart,
    private readonly overrides?: ValuesFile,
  ) {
    const add = (member: Member) => {
      this.members.push(member);
      for (const dependency of member.chart.dependencies)
        add({ chart: dependency.chart, parent: member, dependency, path: `${member.path}/charts/${dependency.key}` });
    };
    add({ chart, path: chart.name });
  }

  /** The named template, or why it is not known. */
  readonly namedTemplate = (name: string): Definition | string =>
    this.definitions().get(name)?.doubt ?? this.likeliestTemplate(name);

  /** As `namedTemplate`, with every subchart switched on. */
  readonly likeliestTemplate = (name: string): Definition | string =>
    this.definitions().get(name)?.definition ?? `the helper "${name}", which was not found`;

  /** The text with the named templates that it includes written out, each only once. */
  expand(text: string, seen = new Set<string>()): string {
    return text.replace(INCLUDE, (action, name: string) => {
      const body = seen.has(name) ? undefined : this.definitions().get(name)?.text;
      return body === undefined ? action : this.expand(body, seen.add(name));
    });
  }

  /** Templates may change their values, so each rendering takes its own. */
  freshValues(): Map<Member, Dict> {
    const values = new Map<Member, Dict>();
    for (const member of this.members) {
      const { parent, dependency, chart } = member;
      const outer = parent && values.get(parent);
      const given = outer && dependency ? outer.get(dependency.key) : this.overrides && dictOf(this.overrides);
      const own = overlaid(dictOf(chart.defaults), given);
      values.set(member, own);
      if (!outer || !dependency) continue;
      const global = own.get("global");
      own.set("global", overlaid(global instanceof Dict ? global : new Dict(), outer.get("global")));
      outer.set(dependency.key, own);
    }
    return values;
  }

  /** The default values, marked as what the user may change. */
  openValues(member: Member): Unknown {
    this.defaults ??= this.freshValues();
    return new Unknown("the values", [this.defaults.get(member) as Dict], true);
  }

  private definitions() {
    if (this.named) return this.named;
    const files = this.members.flatMap((member) =>
      member.chart.templates
        .filter((template) => !(template.isManifest && isLibrary(member.chart)))
        .map((template) => ({ member, template, name: nameOf(member, template) })),
    );
    // Of several with one name, Helm takes the one with the fewest folders in its path, and then the first by name.
    files.sort((a, b) => b.name.split("/").length - a.name.split("/").length || (a.name < b.name ? 1 : -1));
    this.named = new Map();
    for (const { member, template } of files) {
      for (const definition of template.definitions) {
        const { name, nodes, start, end } = definition;
        const [text, earlier] = [template.text.slice(start, end), this.named.get(name)];
        if (earlier && nodes.every((node) => node.type === "text" && !node.text.trim())) continue;
        // Helm drops a subchart that is switched off together with its helpers.
        const isContested = earlier && (earlier.doubt || earlier.text !== text) && isOptional(member);
        const doubt =
          isContested && `the helper "${name}", which subcharts that can be switched off define differently`;
        this.named.set(name, { definition, text, ...(doubt && { doubt }) });
      }
    }
    return this.named;
  }
}

/** What `.` is in a template. If the values are unknown, so is all else that an install chooses, such as its name. */
export function contextOf(member: Member, template: TemplateFile, values: GoValue, capabilities: GoValue): Dict {
  const { chart, dependency, path } = member;
  const metadata = Object.entries(mapAt(chart.metadata)).map(([key, value]) => [
    key.charAt(0).toUpperCase() + key.slice(1),
    typeof value === "number" ? String(value) : fromData(value),
  ]);
  const isOpen = values instanceof Unknown;
  const release = {
    Name: "release",
    Namespace: "default",
    Service: "Helm",
    Revision: 1n,
    IsInstall: true,
    IsUpgrade: false,
  };
  const context = Dict.partial({
    Values: values,
    Capabilities: capabilities,
    Chart: Dict.partial({
      AppVersion: "",
      Annotations: null,
      ...Object.fromEntries(metadata),
      Name: dependency?.key ?? chart.name,
    }),
    Release: isOpen ? new Unknown("the release") : Dict.partial(release),
    Template: Dict.partial({ Name: nameOf(member, template), BasePath: `${path}/templates` }),
    Files: filesOf(chart),
    Subcharts: new Unknown(".Subcharts"),
  });
  context.isPartial = isOpen;
  return context;
}

export function isLibrary({ metadata }: Chart): boolean {
  return stringAt(metadata, "type") === "library";
}

/** The values can switch it off. */
export function isOptional({ parent, dependency }: Member): boolean {
  const declared = dependency?.declared;
  return (
    !!parent && (get(declared, "condition") !== undefined || listAt(declared, "tags").length > 0 || isOptional(parent))
  );
}

function nameOf({ path, chart }: Member, { file }: TemplateFile): string {
  return `${path}/${chart.folder === "." ? file : file.slice(chart.folder.length + 1)}`;
}

function dictOf({ file, data }: ValuesFile): Dict {
  return fromData(mapAt(data), { file, path: [] }) as Dict;
}

/** As in Helm, a null takes a default away. */
function overlaid(base: Dict, given: GoValue | undefined): Dict {
  if (!(given instanceof Dict)) return base;
  for (const [key, value] of given) {
    const own = base.get(key);
    if (value === null && base.has(key)) base.delete(key);
    else base.take(given, key, own instanceof Dict && value instanceof Dict ? overlaid(own, value) : deepCopy(value));
  }
  return base;
}
