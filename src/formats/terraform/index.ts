import type { Host, Notice } from "../../engine/host.ts";
import { retirementNotices } from "../../engine/retired.ts";
import { downloadNotices } from "./downloads.ts";
import { readHeredocs } from "./heredocs.ts";
import { objectNotices, typedResourceNotices } from "./objects.ts";
import { blocksOf, type Node, withSyntax } from "./syntax.ts";

/** YAML heredocs are regions. Objects written as HCL, and downloads, are only reported. */
export const terraform: Host = (text, cluster) => {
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
};

function syntaxNotice(root: Node): Notice {
  let fault = root;
  for (let inner: Node | undefined = root; inner; inner = inner.children.find((child) => child.hasError)) fault = inner;
  // A warning, since the grammar is not Terraform's own and may lag behind it.
  const message = "this cannot be read as HCL, so the file is left as it is: check it with `terraform validate`";
  return { offset: fault.startIndex, transform: "syntax", severity: "warning", message };
}
