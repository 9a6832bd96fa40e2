// pkg/apis/batch/validation.
import type { Node, Rule } from "../node.ts";
import { scheduleProblem } from "../schedule.ts";
import { dnsLabel, format, labelKey, prefixedName } from "../syntax.ts";
import type { Table } from "../table.ts";
import {
  atLeastOne,
  atMost,
  choice,
  each,
  exactlyOne,
  forbidden,
  inner,
  isUnknownChoice,
  namesIn,
  needs,
  notNegative,
  onlyWith,
  range,
  refersTo,
  unique,
  when,
} from "../vocabulary.ts";
import { objectName } from "./metadata.ts";
import { selectsTemplate } from "./workloads.ts";

function podsEnd(template: Node): void {
  const policy = template.at("spec", "restartPolicy");
  const needsNever = template.beside("podFailurePolicy").exists;
  if (!policy.outer.exists || policy.text === "Never" || isUnknownChoice(policy)) return;
  if (policy.text === "OnFailure" && !needsNever) return;
  const message = needsNever
    ? "The pods of a Job with a podFailurePolicy must have restartPolicy: Never. Set it."
    : "The pods of a Job must have restartPolicy: OnFailure or Never, and the default is Always. Set one of the two.";
  const value = needsNever ? "Never" : "OnFailure";
  policy.refuse("restart-policy", message, { unsafe: (field) => [field.set(value, { before: "containers" })] });
}

const isManual = (node: Node) => node.beside("manualSelector").value === true;

/** The server makes the selector from the Job's UID, so one that is written must ask for nothing else. */
function generatedSelector(selector: Node): void {
  if (selector.within("CronJobSpec")) forbidden("in a CronJob, which makes its own")(selector);
  else if (isManual(selector)) selectsTemplate(selector);
  else if (
    !selector.root.at("metadata", "uid").exists &&
    selector
      .at("matchLabels")
      .keys()
      .some((key) => !key.endsWith("job-name"))
  )
    selector.refuse("selector", "A Job makes its own selector. Remove this one, or add manualSelector: true.", {
      at: "key",
      unsafe: (field) => [field.remove()],
    });
}

function manualSelector(node: Node): void {
  if (node.value === true) (node.within("CronJobSpec") ? forbidden("in a CronJob") : needs("selector", true))(node);
}

/** The server adds these labels to the template, and refuses other values for them. */
function generatedLabel(label: Node): void {
  const key = String(label.key).replace("batch.kubernetes.io/", "");
  if (key !== "job-name" && key !== "controller-uid") return;
  if (label.root.at("metadata", "uid").exists || label.text === label.root.at("metadata", "name").text) return;
  if (label.key === key || label.since("1.27"))
    label.refuse("selector", `The server sets the label ${label.key} itself, and refuses another value. Remove it.`, {
      at: "key",
      unsafe: (field) => [field.remove()],
    });
}

const nameOfAtMost = (most: number, why: string): Rule =>
  objectName(
    (name) =>
      name.text.length > most &&
      name.refuse(
        "name",
        `The name has ${name.text.length} characters, but may have at most ${most}, ${why}. Shorten it.`,
      ),
  );

function schedule(node: Node): void {
  const zone = /^(?:CRON_)?TZ=\S*\s+/.exec(node.text)?.[0] ?? "";
  const problem = scheduleProblem(node.text.slice(zone.length));
  if (problem) node.refuse("schedule", `The schedule ${node.shown} ${problem}. Correct it.`);
  else if (zone && (node.since("1.29") || node.beside("timeZone").exists))
    node.refuse("schedule", "A new CronJob may not have a time zone in its schedule. Move the zone to timeZone.");
}

const timeZone = format(
  "schedule",
  "a name from the IANA time zone database, such as Europe/Paris or Etc/UTC",
  (text) => {
    if (!/^[A-Z][-+\w/]*$/.test(text)) return false;
    try {
      const known = new Intl.DateTimeFormat("en", { timeZone: text }).resolvedOptions().timeZone;
      return known === text || known.toLowerCase() !== text.toLowerCase();
    } catch {
      return text === "Factory";
    }
  },
);

const indexed = onlyWith("completionMode", "Indexed");
const jobOf = (node: Node) => node.within("JobSpec") as Node;
const atMostCompletions: Rule = (node) => range(0, jobOf(node).at("completions").number ?? Infinity)(node);

function exitCodes(list: Node): void {
  const codes = list.children();
  const zero = list.beside("operator").text === "In" && codes.find(({ value }) => value === 0);
  if (zero) zero.refuse("range", "The exit code 0 cannot be used with the operator In. Remove it.");
  if (codes.some((code, index) => (code.number ?? 0) < (codes[index - 1]?.number ?? -Infinity)))
    list.refuse("range", "The exit codes must be in rising order. Sort them.");
}

function containerOfJob(name: Node): void {
  const pod = jobOf(name).at("template", "spec");
  refersTo("container", [...namesIn(pod.at("containers")), ...namesIn(pod.at("initContainers"))])(name);
}

const indexes = format("range", "rising indexes below completions, such as 0,2-4", (text, node) => {
  const all = text.split(/[-,]/).map(Number);
  const completions = (node && jobOf(node).at("completions").number) ?? Infinity;
  return (
    /^\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*$/.test(text) &&
    all.every((index, at) => index > (all[at - 1] ?? -1) && index < completions)
  );
});

export const batch = (): Table => ({
  Job: {
    self: when(
      (job) => job.at("spec", "manualSelector").value !== true,
      nameOfAtMost(63, "since it becomes a label of the pods"),
      inner("spec.template.metadata.labels", each(generatedLabel)),
    ),
    spec: "required",
  },
  JobSpec: {
    template: podsEnd,
    selector: generatedSelector,
    manualSelector,
    parallelism: [notNegative, when((node) => node.beside("completionMode").text === "Indexed", range(0, 100_000))],
    completions: notNegative,
    activeDeadlineSeconds: notNegative,
    backoffLimit: notNegative,
    ttlSecondsAfterFinished: notNegative,
    // With neither parallelism nor completions, a Job has one completion. A CronJob's template gets no defaults.
    completionMode: [
      "filled",
      when(
        ({ text, root }) => text === "Indexed" && root.schema?.name === "Job",
        (node) => objectName(dnsLabel)(node.root),
      ),
      when((node) => node.beside("parallelism").exists || node.within("CronJobSpec"), needs("completions", "Indexed")),
    ],
    backoffLimitPerIndex: [notNegative, indexed],
    maxFailedIndexes: [atMostCompletions, needs("backoffLimitPerIndex")],
    successPolicy: indexed,
    podReplacementPolicy: ["filled", when((node) => node.beside("podFailurePolicy").exists, choice("Failed"))],
    managedBy: ["filled", prefixedName, atMost(63)],
  },
  PodFailurePolicy: { rules: ["optional", atMost(20)] },
  PodFailurePolicyRule: {
    self: exactlyOne("onExitCodes", "onPodConditions"),
    action: (node) =>
      node.text === "FailIndex" &&
      !jobOf(node).at("backoffLimitPerIndex").exists &&
      node.refuse("required", "The action FailIndex needs backoffLimitPerIndex in the Job's spec. Add it."),
    onPodConditions: ["optional", atMost(20)],
  },
  PodFailurePolicyOnExitCodesRequirement: { containerName: containerOfJob, values: [exitCodes, unique(), atMost(255)] },
  PodFailurePolicyOnPodConditionsPattern: { type: labelKey, status: ["optional", choice("True", "False", "Unknown")] },
  SuccessPolicy: { rules: atMost(20) },
  SuccessPolicyRule: {
    self: atLeastOne("succeededIndexes", "succeededCount"),
    succeededCount: atMostCompletions,
    succeededIndexes: indexes,
  },
  CronJob: { self: nameOfAtMost(52, "since the names of its Jobs are 11 longer"), spec: "required" },
  CronJobSpec: {
    schedule,
    timeZone: ["filled", timeZone],
    startingDeadlineSeconds: notNegative,
    successfulJobsHistoryLimit: notNegative,
    failedJobsHistoryLimit: notNegative,
  },
  JobTemplateSpec: { spec: "required" },
});
