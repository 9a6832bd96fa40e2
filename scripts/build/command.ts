// Bundles the command as three files, so that a plain manifest starts without the code that it has no use for.
//
// command.cjs   what every run needs
// features.cjs  the formats, the packs' bodies, CRD validation, help: loaded by the first call of any of them
// yaml.cjs      the parser for what the scanner leaves
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import * as yaml from "yaml";

const PACKS = [...readFileSync("transforms/packs.ts", "utf8").matchAll(/"\.\/(.+)\/index\.ts"/g)].map(
  ([, name]) => name,
);
/** These may move to features.cjs: when they are imported on demand, or export only functions that a plain run skips. */
const FEATURE = new RegExp(
  `^(?:src/(?:formats|explain)/|src/cli/(?:help|explain|init|krm|interactive|envsubst|list-vars)|src/run/(?:expand|plugin)|src/report/formats/(?!index)|transforms/(?:${PACKS.join("|")}|invalid-object/custom)/)`,
);
const FUNCTION = /^export (?:(?:async )?function\*? (\w+)|const (\w+) = \([^()]*\)(?:: \w+)? =>)/;
const MAIN = 'require("./src/cli/main.ts");';

const idOf = (path: string) => relative(".", path).replaceAll(sep, "/");

const TUNING = JSON.stringify(resolve("src/run/tuning.ts"));
const bundleAt = (path: string) => `require(${TUNING}).withUsualFlags(() => require("${path}"))`;

/** A copy of a module's exports is quicker to read than their getters. */
function tableOf(ids: Iterable<string>): string {
  const row = (id: string) => `"${id}": () => ({ ...require("${id.endsWith(".ts") ? `./${id}` : id}") })`;
  return `module.exports = {${[...ids].sort().map(row)}};`;
}

/** Undefined unless functions are all that the module exports, besides types. */
function functionsOf(id: string): string[] | undefined {
  const lines = readFileSync(id, "utf8").match(/^export (?!type |interface ).*/gm) ?? [];
  const names = lines.flatMap((line) => FUNCTION.exec(line)?.slice(1).join("") ?? []);
  return names.length === lines.length ? [...new Set(names)] : undefined;
}

/** Returns the inputs of all three. */
export async function bundleCommand(options: BuildOptions, warmUp: Buffer): Promise<string[]> {
  async function bundle(name: string, contents: string, ...plugins: Plugin[]): Promise<string[]> {
    const { metafile } = await build({
      ...options,
      stdin: { contents, resolveDir: "." },
      outfile: `dist/${name}.cjs`,
      plugins: [...plugins, ...(options.plugins ?? [])],
      metafile: true,
    });
    return Object.keys((metafile as Metafile).inputs);
  }

  await bundle("probe", MAIN, callsNoted, yamlOnDemand);
  const parser = await bundle("yaml", 'module.exports = require("yaml");');
  const log = execFileSync(process.execPath, ["dist/probe.cjs", "--no-config"], { input: warmUp, stdio: "pipe" });
  rmSync("dist/probe.cjs");
  const called = new Set(log.toString().match(/(?<=^called ).*/gm));

  const [deferred, stubbed, borrowed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const own = await bundle("command", MAIN, featuresOnDemand(called, deferred, stubbed), yamlOnDemand);
  const kept = new Set(own.filter((id) => /^(?:src|transforms)\//.test(id) && !stubbed.has(id)));
  const features = await bundle("features", tableOf(deferred), takenFromCommand(kept, borrowed), yamlOnDemand);
  await bundle("command", tableOf(borrowed) + MAIN, featuresOnDemand(called, deferred, stubbed), yamlOnDemand);
  return [...own, ...features, ...parser];
}

/** Makes each exported function of a feature say that it was called. */
const callsNoted: Plugin = {
  name: "calls-noted",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const id = idOf(path);
      const names = FEATURE.test(id) ? functionsOf(id) : undefined;
      const note = (name: string) =>
        `{ const real = ${name}; ${name} = (...args) => (console.log("\\ncalled ${id}"), real(...args)); }`;
      return (
        names && {
          contents: readFileSync(path, "utf8").replace(/^export const/gm, "export let") + names.map(note).join("\n"),
          loader: "ts",
        }
      );
    }),
};

/** Puts stubs in place of features, and adds the modules that they stand for to `deferred`. */
function featuresOnDemand(called: ReadonlySet<string>, deferred: Set<string>, stubbed: Set<string>): Plugin {
  const load = (id: string) => {
    deferred.add(id);
    return `${bundleAt("./features.cjs")}["${id}"]()`;
  };
  return {
    name: "features-on-demand",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\/features\.cjs$/ }, () => ({ external: true }));
      onResolve({ filter: /./ }, ({ path, kind, resolveDir, importer }) => {
        if (kind !== "dynamic-import" || !importer.endsWith(".ts") || /^(?:node:|jiti$)/.test(path)) return undefined;
        const id = path.startsWith(".") ? idOf(resolve(resolveDir, path)) : path;
        return id === path || FEATURE.test(id) ? { path: id, namespace: "feature" } : undefined;
      });
      onLoad({ filter: /./, namespace: "feature" }, ({ path }) => ({
        contents: `module.exports = ${load(path)};`,
        resolveDir: ".",
      }));
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const id = idOf(path);
        const names = FEATURE.test(id) && !called.has(id) ? functionsOf(id) : undefined;
        if (names) stubbed.add(id);
        const stub = (name: string) => `export const ${name} = (...args) => (real ??= ${load(id)}).${name}(...args);`;
        return names && { contents: `let real; ${names.map(stub).join("\n")}` };
      });
    },
  };
}

/** Each module exists once: features.cjs gets those of command.cjs from there, and adds them to `borrowed`. */
function takenFromCommand(kept: ReadonlySet<string>, borrowed: Set<string>): Plugin {
  return {
    name: "taken-from-command",
    setup: ({ onResolve }) =>
      onResolve({ filter: /\.ts$/ }, ({ path, resolveDir }) => {
        const id = idOf(resolve(resolveDir, path));
        if (!kept.has(id)) return undefined;
        if (/^export default/m.test(readFileSync(id, "utf8")))
          throw new Error(`A feature cannot import the default of ${id}.`);
        borrowed.add(id);
        return { path: `./command.cjs#${id}`, external: true };
      }),
  };
}

const yamlOnDemand: Plugin = {
  name: "yaml-on-demand",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/yaml\.cjs$/ }, () => ({ external: true }));
    onResolve({ filter: /^yaml$/ }, () => ({ path: "yaml", namespace: "parser" }));
    // Node 24 lists one name that is no identifier: "module.exports".
    const getters = Object.keys(yaml).map(
      (name) => `get "${name}"() { return (real ??= ${bundleAt("./yaml.cjs")}).${name}; }`,
    );
    onLoad({ filter: /./, namespace: "parser" }, () => ({
      contents: `let real; module.exports = {${getters}};`,
      resolveDir: ".",
    }));
  },
};
