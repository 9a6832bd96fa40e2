import { defineTransform } from "../../src/plugin/index.ts";
import { checks } from "./checks.ts";
import { checkCommonLabels, checkRenamedLists, checkVersion } from "./fields.ts";
import { checkJsonPatches, checkMergePatches, checkPatchStrings } from "./patches.ts";
import { rewriter } from "./rewrite.ts";
import { checkVars } from "./vars.ts";

export default defineTransform({
  name: "kustomization",
  description: "Rewrite the deprecated fields of kustomization.yaml, so that it builds the same with no warning.",
  page: {
    finds:
      "Fields of a kustomization that Kustomize 5 warns about or no longer reads, and bases that were not checked.",
    why: `\`kustomize edit fix\` drops comments and can change the build. These fixes keep every comment, and a safe one gives the same build, byte for byte.

What still builds is only a note. Ask for its fix with \`--only kustomization\` or \`--with kustomization\`.`,
    unsafe:
      "A rewrite that could change the build is unsafe, and its finding says why. See [Kustomize](../kustomize.md).",
  },
  checks,
  concerns: () => false,
  resource() {},
  configFile(root, { role, facts }, context) {
    if (role !== "kustomization") return;
    const file = rewriter(root, facts, context);
    checkVersion(file);
    checkRenamedLists(file);
    checkCommonLabels(file);
    checkPatchStrings(file);
    checkMergePatches(file);
    checkJsonPatches(file);
    checkVars(file);
  },
});
