// pkg/apis/apps/validation, and the rules that all controllers of pods share.
import type { Field } from "../../../src/plugin/index.ts";
import type { Node, Rule } from "../node.ts";
import { dnsLabel, labels } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import {
  choice,
  countOrPercent,
  each,
  forbidden,
  inner,
  isUnknownChoice,
  notNegative,
  since,
  when,
} from "../vocabulary.ts";

function labelMatches(wanted: Node, spec: Node): void {
  const label = spec.at("template", "metadata", "labels", String(wanted.key));
  if (label.text === wanted.text && Object.hasOwn(Object(label.outer.value), label.key)) return;
  const found = label.exists ? `the pod template has ${label.shown}` : "the pod template has no such label";
  wanted.refuse("selector", `The selector wants ${wanted.key} to be ${wanted.shown}, but ${found}. Make them agree.`, {
    notes: ["A live object's selector cannot be changed. If it exists already, correct the template."],
  });
}

function expressionMatches(expression: Node, spec: Node): void {
  const label = spec.at("template", "metadata", "labels", expression.at("key").text);
  const isListed =
    label.exists &&
    expression
      .at("values")
      .children()
      .some(({ text }) => text === label.text);
  const outcomes: Record<string, boolean> = {
    In: isListed,
    NotIn: !isListed,
    Exists: label.exists,
    DoesNotExist: !label.exists,
  };
  if (outcomes[expression.at("operator").text] === false)
    expression.refuse(
      "selector",
      "The pod template's labels do not meet this expression of the selector. Make them agree.",
    );
}

export function selectsTemplate(selector: Node): void {
  const spec = selector.outer;
  selector.child("matchLabels").each((wanted) => labelMatches(wanted, spec));
  selector.child("matchExpressions").each((expression) => expressionMatches(expression, spec));
}

function hasSelector(spec: Node): void {
  const selector = spec.at("selector");
  if (selector.at("matchLabels").isSet || selector.at("matchExpressions").isSet) return;
  const unsafe = (field: Field) => {
    const written = (field.parent as Field).at("template", "metadata", "labels");
    const canCopy = !field.exists && written.entries().length > 0 && written.fragments().length === 0;
    return canCopy ? [field.set({ matchLabels: written.value ?? {} }, { before: "template" })] : [];
  };
  selector.refuse(
    "selector",
    `${spec.root.label} needs a selector with matchLabels. Give it labels that its pod template has.`,
    { unsafe },
  );
}

function runsForever(template: Node): void {
  const pod = template.child("spec");
  const kind = template.root.schema?.name;
  const deadline = pod.child("activeDeadlineSeconds");
  if (deadline.exists) deadline.judge(forbidden(`in the pods of a ${kind}`));
  const policy = pod.at("restartPolicy");
  if (policy.isSet && policy.text !== "Always" && !isUnknownChoice(policy))
    policy.refuse(
      "restart-policy",
      `The pods of a ${kind} must have restartPolicy: Always. Change it, or use a Job for work that ends.`,
      {
        unsafe: (field) => [field.set("Always")],
      },
    );
}

function onlyForRollingUpdate(node: Node): void {
  const type = node.beside("type");
  if (type.isSet && type.text !== "RollingUpdate" && !isUnknownChoice(type))
    node.refuse("conflict", `rollingUpdate may not be set when type is ${type.shown}. Remove it.`, {
      at: "key",
      unsafe: (field) => [field.remove()],
    });
}

const isZero = ({ value }: Node, fallback: number) => Number.parseInt(String(value ?? fallback), 10) === 0;

function canProgress(update: Node): void {
  if (isZero(update.at("maxSurge"), 1) && isZero(update.at("maxUnavailable"), 1))
    update.refuse(
      "conflict",
      "maxSurge and maxUnavailable are both 0, so no pod could ever be replaced. Raise one of them.",
    );
}

function surgesOrWaits(update: Node): void {
  const isSurging = !isZero(update.at("maxSurge"), 0);
  if (isSurging !== isZero(update.at("maxUnavailable"), 1))
    update.refuse(
      "conflict",
      "A DaemonSet needs exactly one of maxSurge and maxUnavailable to be 0, and they default to 0 and 1. Change one.",
    );
}

function deadlineAfterReady(spec: Node): void {
  const [ready, deadline] = [spec.at("minReadySeconds"), spec.at("progressDeadlineSeconds")];
  if ((deadline.number ?? 600) <= (ready.number ?? 0))
    (deadline.exists ? deadline : ready).refuse(
      "range",
      "progressDeadlineSeconds, which defaults to 600, must be above minReadySeconds. Raise it.",
    );
}

const controller = {
  self: hasSelector,
  selector: ["optional", selectsTemplate],
  template: ["required", runsForever],
  replicas: notNegative,
  minReadySeconds: notNegative,
} as const;
const retention = choice("Retain", "Delete");
const isRolling = (update: Node) =>
  /^(?:RollingUpdate)?$/.test((update.within("DaemonSetUpdateStrategy") as Node).at("type").text);
const needsSpec = { spec: "required" } as const;

export const apps = (): Table => ({
  Deployment: needsSpec,
  DeploymentSpec: { ...controller, self: [hasSelector, deadlineAfterReady], revisionHistoryLimit: notNegative },
  DeploymentStrategy: { rollingUpdate: onlyForRollingUpdate },
  RollingUpdateDeployment: {
    self: canProgress,
    maxSurge: ["filled", countOrPercent()],
    maxUnavailable: ["filled", countOrPercent(100)],
  },
  ReplicaSet: needsSpec,
  ReplicaSetSpec: controller,
  DaemonSet: needsSpec,
  DaemonSetSpec: { ...controller, revisionHistoryLimit: notNegative },
  RollingUpdateDaemonSet: {
    self: when(isRolling, surgesOrWaits),
    maxSurge: when(isRolling, countOrPercent(100)),
    maxUnavailable: when(isRolling, countOrPercent(100)),
  },
  StatefulSet: needsSpec,
  StatefulSetSpec: {
    ...controller,
    serviceName: ["optional", since("1.33", dnsLabel)],
    volumeClaimTemplates: each(inner("metadata.name", since("1.34", dnsLabel))),
  },
  StatefulSetUpdateStrategy: { rollingUpdate: onlyForRollingUpdate },
  RollingUpdateStatefulSetStrategy: { partition: notNegative },
  StatefulSetOrdinals: { start: notNegative },
  StatefulSetPersistentVolumeClaimRetentionPolicy: { whenDeleted: retention, whenScaled: retention },
});

/** A ReplicationController's selector defaults to its template's labels. */
const selectsOrLabels: Rule = (spec) =>
  spec.at("template", "metadata", "labels").isSet || isRequired(spec.at("selector"));

export const replicationControllers: Table = {
  ReplicationController: needsSpec,
  ReplicationControllerSpec: {
    ...controller,
    self: selectsOrLabels,
    selector: [labels, (selector) => selector.each((wanted) => labelMatches(wanted, selector.outer))],
  },
};
