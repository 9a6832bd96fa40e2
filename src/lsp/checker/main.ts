// Checks one project for the language server. It runs in the project's folder, as the command would.
import { resolve } from "node:path";
import { parse } from "../../cli/parse.ts";
import { prepare } from "../../cli/prepare.ts";
import { type Config, readConfig } from "../../run/config.ts";
import { causeOf } from "../../run/errors.ts";
import { relativeTo } from "../../run/paths.ts";
import { settingsFiles } from "../../run/read.ts";
import { remembered } from "../../text/remembered.ts";
import type { Answer, Question, Questions } from "../questions.ts";
import { fixAll, fixOne, problemsIn } from "./fixes.ts";
import { ignoreLine } from "./ignore.ts";
import { Repository } from "./repository.ts";

type Answering = {
  [Name in keyof Questions]: (...args: Parameters<Questions[Name]>) => Promise<ReturnType<Questions[Name]>>;
};

let repository: Repository;

const answering: Answering = {
  async start(args, { config, searches }) {
    const notes: string[] = [];
    const named: string[] = [];
    let failure: string | undefined;
    try {
      if (config) named.push(...pathsIn(readConfig(relativeTo(".", config))));
      const prepared = await prepare(parse(args).flags, (note) => notes.push(note));
      named.push(...prepared.pluginFiles);
      repository = new Repository(prepared, searches);
    } catch (error) {
      failure = causeOf(error);
    }
    return { notes, failure, watch: [...named, ...settingsFiles.keys()].map((path) => resolve(path)) };
  },
  update: async (open, diskChanged) => repository.update(open, diskChanged),
  problems: (path) => problemsIn(repository, relativeTo(".", path)),
  fixAll: (path) => fixAll(repository, relativeTo(".", path)),
  fixOne: rememberedAction(fixOne),
  ignore: rememberedAction(ignoreLine),
};

/** Some editors ask at each move of the cursor. An answer holds for as long as the file's results do. */
function rememberedAction(action: typeof fixOne): Answering["fixOne"] {
  const answers = new WeakMap<object, Map<string, ReturnType<typeof action>>>();
  return async (path, problem) => {
    const file = relativeTo(".", path);
    const known = remembered(answers, await repository.resultsFor(file), () => new Map());
    return remembered(known, JSON.stringify(problem), () => action(repository, file, problem));
  };
}

/** The files that a config names. They are watched even if they are missing or broken. */
function pathsIn({ folder, crds, baseline, plugins }: Config): string[] {
  return [...crds, ...(baseline ? [baseline] : []), ...plugins.map((name) => resolve(folder, name))];
}

async function answer({ name, args }: Question): Promise<Answer> {
  try {
    return { value: await Reflect.apply(answering[name], undefined, args) };
  } catch (error) {
    return { failure: causeOf(error) };
  }
}

/** One question at a time: the server matches answers to questions by their order. */
let queue = Promise.resolve();
process.on("message", (question: Question) => {
  queue = queue.then(async () => void process.send?.(await answer(question)));
});
// A plugin's timer would keep the process alive.
process.on("disconnect", () => process.exit());
