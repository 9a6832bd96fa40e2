import type { Format, FoundYaml, Notice } from "../../engine/format.ts";
import { retirementNotices } from "../../engine/retired.ts";
import type { Cluster } from "../../plugin/index.ts";
import { downloadNotices } from "./downloads.ts";
import { readHeredocs } from "./heredocs.ts";
import { objectNotices, typedResourceNotices } from "./objects.ts";
import { blocksOf, type Node, parserLoaded, withSyntax } from "./syntax.ts";

export async function loadTerraform(): Promise<Format> {
  await parserLoaded;
  return { findYaml };
}

/** YAML heredocs are regions. Objects written as HCL, and downloads, are only reported. */
function findYaml(text: string, cluster: Cluster): FoundYaml {
  if (!/apiVersion|kubernetes_|_manifest|\bdata\s+"?http\b/.test(text)) return { regions: [], notices: [] };
  return withSyntax(text, (root) => {
    const blocks = blocksOf(root);
    const heredocs = root.hasError
      ? {
          regions: [],
          notices: [syntaxNotice(root), ...retirementNotices(text, 0, cluster, "this file cannot be read")],
        }
      : readHeredocs(root, text, cluster);
    const notices = [
      ...heredocs.notices,
      ...objectNotices(root, cluster),
      ...typedResourceNotices(blocks, cluster),
      ...downloadNotices(blocks, cluster),
    ];
    return { regions: heredocs.regions, notices };
  });
}

function syntaxNotice(root: Node): Notice {
  let fault = root;
  for (let inner: Node | undefined = root; inner; inner = inner.children.find((child) => child.hasError)) fault = inner;
  // A warning, since the grammar is not Terraform's own and may lag behind it.
  const message = "this cannot be read as HCL, so the file is left as it is: check it with `terraform validate`";
  return { offset: fault.startIndex, topic: "unreadable-template", severity: "warning", message };
}
