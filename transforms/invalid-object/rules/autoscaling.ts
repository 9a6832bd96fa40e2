// pkg/apis/autoscaling/validation and pkg/apis/policy/validation.
import type { Node } from "../node.ts";
import { dnsLabel, groupVersion, pathSegment } from "../syntax.ts";
import { isRequired, type Table } from "../table.ts";
import { atLeastOne, atMostOne, choice, countOrPercent, exactlyOne, positive, range, since } from "../vocabulary.ts";
import { containerResource } from "./resources.ts";

const SOURCES = ["resource", "containerResource", "pods", "object", "external"];
const typeOf = (source: string) => source.charAt(0).toUpperCase() + source.slice(1);

function sourceOfType(type: Node): void {
  const source = SOURCES.find((each) => typeOf(each) === type.text);
  if (source && !type.beside(source).exists)
    type.refuse("required", `A metric of type ${type.text} needs the field ${source}. Add it, or change the type.`);
}

function aboveMinimum(most: Node): void {
  const least = most.beside("minReplicas");
  if ((most.number ?? 1) < 1) range(1)(most);
  else if ((most.number ?? Infinity) < (least.number ?? 1))
    most.refuse(
      "range",
      `maxReplicas is ${most.shown}, which is below minReplicas of ${least.shown}. Change one of them.`,
    );
}

/** Scaling to zero waits for a feature gate, which later releases may turn on. */
const minReplicas = (node: Node) => range(node.since("1.35") ? 0 : 1)(node);

function targetHasGroup(target: Node): void {
  const version = target.at("apiVersion");
  if (target.at("kind").text !== "ReplicationController" && !/^[^/]+\/[^/]*$/.test(version.text))
    version.refuse("required", "scaleTargetRef needs an apiVersion with a group, such as apps/v1. Add it.");
}

const utilizationOrValue = exactlyOne("averageUtilization", "averageValue");

export const autoscaling = (): Table => ({
  HorizontalPodAutoscaler: { spec: "required" },
  HorizontalPodAutoscalerSpec: {
    minReplicas,
    maxReplicas: aboveMinimum,
    targetCPUUtilizationPercentage: range(1),
    scaleTargetRef: since("1.34", targetHasGroup),
  },
  CrossVersionObjectReference: { apiVersion: since("1.34", groupVersion), kind: pathSegment, name: pathSegment },
  MetricSpec: { self: atMostOne(...SOURCES), type: [choice(...SOURCES.map(typeOf)), sourceOfType] },
  ResourceMetricSource: { target: utilizationOrValue },
  ContainerResourceMetricSource: { name: containerResource, container: dnsLabel, target: utilizationOrValue },
  PodsMetricSource: { target: atLeastOne("averageValue") },
  ObjectMetricSource: { target: atLeastOne("value", "averageValue") },
  ExternalMetricSource: { target: exactlyOne("value", "averageValue") },
  MetricIdentifier: { name: pathSegment },
  MetricTarget: {
    type: choice("Utilization", "Value", "AverageValue"),
    value: positive,
    averageValue: positive,
    averageUtilization: range(1),
  },
  HPAScalingRules: {
    policies: ["optional", (list) => list.size === 0 && isRequired(list)],
    stabilizationWindowSeconds: range(0, 3600),
    selectPolicy: ["filled", choice("Max", "Min", "Disabled")],
  },
  HPAScalingPolicy: { type: choice("Pods", "Percent"), value: range(1), periodSeconds: range(1, 1800) },
});

export const policy = (): Table => ({
  PodDisruptionBudgetSpec: {
    self: atMostOne("minAvailable", "maxUnavailable"),
    minAvailable: ["filled", countOrPercent(100)],
    maxUnavailable: ["filled", countOrPercent(100)],
    unhealthyPodEvictionPolicy: "filled",
  },
});
