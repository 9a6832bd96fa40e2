import type { Proposal, Result, Settings } from "../engine/types.ts";
import { showProposal } from "../report/text/proposal.ts";
import { styleFor } from "../report/text/style.ts";
import type { Output } from "../report/types.ts";
import { CTRL_C, CTRL_D, type Keyboard, keysFrom } from "./keys.ts";

type Fix = (settings: Settings) => readonly Result[];

const ANSWERS = new Map([
  ["y", "yes"],
  ["n", "no"],
  ["a", "all"],
  ["q", "quit"],
  [CTRL_D, "quit"],
  [CTRL_C, "interrupted"],
]);

export interface Review {
  /** Asks about each object's fixes, a transform at a time, and gives the results with those that were accepted. */
  choose(fix: Fix, settings: Settings): Promise<readonly Result[]>;
  /** The user wants no more questions. */
  readonly stopped: boolean;
  /** By Ctrl-C, after which the last results hold no change. */
  readonly interrupted: boolean;
  close(): void;
}

// "All" of a transform's safe fixes does not take its unsafe ones along.
const kindOf = ({ transform, fix }: Proposal) => `${fix} ${transform}`;
const idOf = (proposal: Proposal) => `${kindOf(proposal)} ${proposal.objectId}`;

/** The engine is pure, so what a fix does is the difference between a run with it and a run without. */
export function createReview({ input, output }: { input: Keyboard; output: Output }): Review {
  const style = styleFor(output);
  const keys = keysFrom(input);
  const acceptedKinds = new Set<string>();

  async function ask({ transform, fix }: Proposal) {
    const unsafe = fix === "unsafe";
    const question = unsafe ? style.magenta("Apply this UNSAFE fix? It may change behaviour.") : "Apply this fix?";
    output.write(`${style.bold(question)} [y]es, [n]o, [a]ll ${unsafe ? "unsafe " : ""}of ${transform}, [q]uit: `);
    const answer = ANSWERS.get(await keys.next([...ANSWERS.keys()]));
    output.write(`${answer}\n`);
    return answer;
  }

  const review = {
    stopped: false,
    interrupted: false,
    close: keys.close,
    async choose(fix: Fix, settings: Settings) {
      const decisions = new Map<string, boolean>();
      const attempt = () => {
        const undecided: Proposal[] = [];
        const accept = (proposal: Proposal) => {
          const decision = decisions.get(idOf(proposal)) ?? (acceptedKinds.has(kindOf(proposal)) || undefined);
          if (decision === undefined) undecided.push(proposal);
          return decision ?? false;
        };
        return { results: fix({ ...settings, accept }), undecided };
      };

      let current = attempt();
      while (!review.stopped) {
        const proposal = current.undecided.find((each) => !decisions.has(idOf(each)));
        if (!proposal) break;
        decisions.set(idOf(proposal), true);
        const trial = attempt();
        const shown = showProposal(current.results, trial.results, style);
        // A fix that does nothing alone stays on, and is then shown as part of the one that it depends on.
        if (!shown) {
          current = trial;
          continue;
        }
        output.write(shown);
        const answer = await ask(proposal);
        if (answer === "yes") current = trial;
        else if (answer === "all") {
          acceptedKinds.add(kindOf(proposal));
          current = attempt();
        } else decisions.set(idOf(proposal), false);
        review.interrupted = answer === "interrupted";
        review.stopped = review.interrupted || answer === "quit";
      }
      return review.interrupted ? fix({ ...settings, accept: () => false }) : current.results;
    },
  };
  return review;
}
