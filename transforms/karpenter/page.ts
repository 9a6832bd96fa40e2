import type { Check, Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `Karpenter's objects from before \`v1\`, and pods that use its old names. Off until \`--with karpenter\`.`,
  why: `Karpenter 0.33 removed Provisioner and AWSNodeTemplate, and 1.1 removed \`v1beta1\`. The result needs 1.0 or later. Give it the folder that holds both the pools and their node classes, since some settings move from one to the other.`,
};

export const checks: Record<string, Check> = {
  version: {
    description: "A Provisioner or an AWSNodeTemplate, or a NodePool or an EC2NodeClass at `v1beta1`.",
    details: `From \`v1beta1\`, by the rules of Karpenter's conversion webhook:

| Kind | Before | In v1 |
| --- | --- | --- |
| NodePool | \`WhenUnderutilized\` | \`WhenEmptyOrUnderutilized\`, with \`consolidateAfter: 0s\` |
| NodePool | \`disruption.expireAfter\` | \`template.spec.expireAfter\` |
| NodePool | \`nodeClassRef.apiVersion\` | \`group\` and \`kind\` |
| NodePool | \`kubelet\` | \`kubelet\` of its EC2NodeClass |
| EC2NodeClass | \`amiFamily\` alone | \`amiSelectorTerms\` with an alias such as \`al2@latest\` |
| EC2NodeClass | no \`httpPutResponseHopLimit\` | 2, the old default |

Moving \`kubelet\` is unsafe: see \`karpenter/kubelet\`. The families \`Ubuntu\` and \`Custom\` are unsafe too. Ubuntu becomes \`AL2\`, which has the same user data, with Canonical's images for the target release.

A Provisioner becomes a NodePool, with its old defaults written out: the requirements that a webhook added, no expiry and no consolidation. An AWSNodeTemplate, or an inline \`provider\`, becomes an EC2NodeClass. These fixes are always unsafe, because the new objects do not take over the old nodes. The nodes' IAM role was a global setting: give it in the option \`role\`, or the fix writes \`\${KARPENTER_NODE_ROLE}\` and warns. There is no fix for a \`launchTemplate\`.`,
    source: "https://karpenter.sh/v1.0/upgrading/v1-migration/",
    severity: "error",
    cures: [
      'no matches for kind "…" in version "karpenter.sh/v1alpha5"',
      'no matches for kind "…" in version "karpenter.sh/v1beta1"',
      'no matches for kind "…" in version "karpenter.k8s.aws/v1alpha1"',
      'no matches for kind "…" in version "karpenter.k8s.aws/v1beta1"',
    ],
  },
  kubelet: {
    description:
      "Kubelet settings that a v1 NodePool still has in an annotation, or that a v1 EC2NodeClass has yet to take over.",
    details: `The settings move from a pool to its node class, in whichever file of the run that is. If the pools of one class differ in them, each pool that has settings gets a copy of the class. Both fixes are unsafe, since pools elsewhere may use the class.

If the class is not among the files, \`--unsafe\` does what Karpenter's conversion webhook does: it keeps the settings in the annotation \`compatibility.karpenter.sh/v1beta1-kubelet-conversion\`. Karpenter 1.0 obeys that, 1.1 refuses to start with it, and the current release ignores it. So this error stays until you move the settings, or run again with the class.`,
    source: "https://karpenter.sh/v1.0/upgrading/v1-migration/#kubelet-configuration-migration",
    severity: "error",
  },
  pod: {
    description:
      "A pod with the annotation `karpenter.sh/do-not-evict`, or that selects nodes by `karpenter.sh/provisioner-name`.",
    details: `Karpenter would evict the first and never schedule the second. They become \`karpenter.sh/do-not-disrupt\` and \`karpenter.sh/nodepool\`. The fix is unsafe, because it restarts the pods.`,
    source: "https://karpenter.sh/v1.0/upgrading/v1-migration/",
  },
};
