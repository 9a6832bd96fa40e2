// An AWSNodeTemplate becomes an EC2NodeClass.
import { type Field, isWrittenOut, type Migration } from "../../src/plugin/index.ts";
import { completeNodeClass } from "./node-class.ts";

/** A selector's keys that were not tags, and their fields in a term. */
const SPECIAL_KEYS = new Map([
  ["aws-ids", "id"],
  ["aws::ids", "id"],
  ["aws::name", "name"],
  ["aws::owners", "owner"],
]);

export function migrateNodeTemplate(migration: Migration): void {
  const { resource, context } = migration;
  const spec = resource.at("spec");
  migration.change(resource.at("kind"), "make it an EC2NodeClass", resource.at("kind").set("EC2NodeClass"));
  migration.risk("Karpenter's IAM policy needs new permissions for it. See the v1beta1 and v1 migration guides.");
  if (!spec.isMap || spec.fragments().length > 0 || migration.isPatched(spec)) {
    migration.block(
      "A template or a patch supplies part of this AWSNodeTemplate. Rewrite it as an EC2NodeClass.",
      spec,
    );
    return;
  }
  if (spec.at("launchTemplate").exists) {
    migration.block(
      "Launch templates can no longer be named. Write the template's AMI, user data and disks in this object.",
      spec.at("launchTemplate"),
    );
    return;
  }
  const lacking = ["subnetSelector", "securityGroupSelector"].find((key) => spec.at(key).state === "absent");
  if (lacking && !resource.incomplete)
    migration.block(`An EC2NodeClass must select its subnets and security groups. Add ${lacking}.`, spec);
  for (const key of ["apiVersion", "kind"]) migration.remove(spec.at(key));
  for (const key of ["subnetSelector", "securityGroupSelector", "amiSelector"]) makeTerms(migration, spec.at(key));
  if (spec.at("amiFamily").state === "absent")
    migration.change(spec, "set amiFamily to the old default of AL2", spec.at("amiFamily").set("AL2"));
  if (!spec.at("instanceProfile").exists) {
    const { role } = context.options;
    migration.change(
      spec,
      "name the nodes' IAM role",
      spec.at("role").set(role ?? context.placeholder("${KARPENTER_NODE_ROLE}")),
    );
    const message =
      "The nodes' IAM role was one of Karpenter's global settings. Replace ${KARPENTER_NODE_ROLE} with its name before you apply this.";
    if (role === undefined) migration.warn(spec, message);
  }
  completeNodeClass(migration, spec.at("amiSelector"));
}

/** A selector took several values for a key, with commas between them. Terms are alternatives. */
function makeTerms(migration: Migration, selector: Field): void {
  if (!selector.exists) return;
  const key = `${selector.key}Terms`;
  const step = "write the selectors as terms";
  const ids = selector.entries().filter(({ key }) => SPECIAL_KEYS.get(String(key)) === "id");
  const entries = ids.length > 0 ? ids.slice(0, 1) : selector.entries();
  if (entries.length < selector.entries().length)
    migration.risk(`Only the ids of ${selector.key} are kept, since Karpenter 0.32 ignored the keys beside them.`);
  const fields = entries.map(({ key }) => SPECIAL_KEYS.get(String(key)));
  if (!selector.isMap || !isWrittenOut(selector) || entries.length === 0 || ids.length > 1) {
    migration.block(`Write this as ${key}: a list in which each item has either an id or tags.`, selector);
    return;
  }
  const valuesOf = (entry: Field) =>
    (typeof entry.value === "string" ? entry.value : (entry.text ?? "")).split(",").map((value) => value.trim());
  if (
    fields.every((field) => !field) &&
    entries.every((entry) => typeof entry.value === "string" && valuesOf(entry).length === 1)
  ) {
    migration.change(selector, step, selector.moveTo((selector.parent as Field).at(key, 0, "tags")));
    return;
  }
  let terms: { tags?: Record<string, string> }[] = [{}];
  for (const [index, entry] of entries.entries()) {
    const field = fields[index];
    terms = terms.flatMap((term) =>
      valuesOf(entry).map((value) =>
        field ? { ...term, [field]: value } : { ...term, tags: { ...term.tags, [String(entry.key)]: value } },
      ),
    );
  }
  migration.change(selector, step, selector.set(terms), selector.rename(key));
}
