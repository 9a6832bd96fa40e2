import type { Format, FoundYaml, Notice } from "../../engine/format.ts";
import type { Cluster } from "../../plugin/index.ts";
import { quotedVersions } from "../quoted.ts";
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
    const inObjects = objectNotices(root, cluster);
    const heredocs = root.hasError ? unreadable(root, text, cluster, inObjects) : readHeredocs(root, text, cluster);
    const notices = [
      ...heredocs.notices,
      ...inObjects,
      ...typedResourceNotices(blocks, cluster),
      ...downloadNotices(blocks, cluster),
    ];
    return { regions: heredocs.regions, notices };
  });
}

function unreadable(root: Node, text: string, cluster: Cluster, reported: readonly Notice[]): FoundYaml {
  let fault = root;
  for (let inner: Node | undefined = root; inner; inner = inner.children.find((child) => child.hasError)) fault = inner;
  // A warning, since the grammar is not Terraform's own and may lag behind it.
  const message = "This cannot be read as HCL, so the file is left as it is. Check it with `terraform validate`.";
  const syntax: Notice = { offset: fault.startIndex, topic: "unreadable-template", severity: "warning", message };
  const versions = quotedVersions(text, 0, cluster, "This file cannot be read, so migrate it by hand.", "warning");
  // An object's notice points at the quote before its version.
  const others = versions.filter(({ offset }) => !reported.some((notice) => notice.offset === offset - 1));
  return { regions: [], notices: [syntax, ...others] };
}
