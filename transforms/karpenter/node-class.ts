import { type Field, isWrittenOut, type Migration } from "../../src/plugin/index.ts";
import { takeOverKubelet } from "./kubelet.ts";

const ALIASED_FAMILIES = ["AL2", "AL2023", "Bottlerocket", "Windows2019", "Windows2022"];

/** Ubuntu's default disk, which differs from that of AL2, whose user data it shares. */
const UBUNTU_DISK = {
  deviceName: "/dev/sda1",
  rootVolume: true,
  ebs: { encrypted: true, volumeType: "gp3", volumeSize: "20Gi" },
};

/** The AWS account that publishes Ubuntu's images. */
const CANONICAL = "099720109477";

/** A selector's keys that were not tags, and their fields in a term. */
const SPECIAL_KEYS = new Map([
  ["aws-ids", "id"],
  ["aws::ids", "id"],
  ["aws::name", "name"],
  ["aws::owners", "owner"],
]);

export function migrateNodeClass(migration: Migration): void {
  const terms = migration.resource.at("spec", "amiSelectorTerms");
  for (const term of terms.items().filter((each) => each.at("id").string && !each.at("id").conditional)) {
    const ignored = ["name", "owner", "tags"].map((key) => term.at(key)).filter((field) => field.exists);
    for (const field of ignored) migration.remove(field, "remove the ignored fields of AMI terms that have an id");
  }
  migrateShared(migration, terms);
}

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
  migrateShared(migration, spec.at("amiSelector"));
}

function migrateShared(migration: Migration, images: Field): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  if (resource.partial) {
    if (spec.at("amiFamily").exists)
      migration.risk("This patch sets amiFamily. Check that it agrees with the alias in amiSelectorTerms.");
    return;
  }
  chooseImages(migration, images);

  const hops = spec.at("metadataOptions", "httpPutResponseHopLimit");
  if (migration.lacks(hops)) {
    migration.change(hops, "keep the old metadata hop limit of 2", hops.setDefault(2));
  } else if (!hops.exists) {
    migration.risk(
      "httpPutResponseHopLimit now defaults to 1, which cuts pods off from the metadata service. Check that it is set.",
    );
  }

  takeOverKubelet(migration);
}

/** A family alone used to select its latest image. */
function chooseImages(migration: Migration, images: Field): void {
  const spec = migration.resource.at("spec");
  const family = spec.at("amiFamily");
  const name = family.state === "absent" ? "AL2" : family.string;
  const hasImages = !migration.lacks(migration.built(images)) && JSON.stringify(images.value) !== "[]";
  if (name === "Custom") {
    migration.risk(
      "With a Custom family, userData must now register the node with the taint karpenter.sh/unregistered:NoExecute.",
    );
  }
  if (name === "Ubuntu") {
    migration.change(family, "replace the family Ubuntu with AL2", family.set("AL2"));
    if (spec.at("blockDeviceMappings").state === "absent")
      migration.edits.push(spec.at("blockDeviceMappings").set([UBUNTU_DISK]));
    migration.risk("Karpenter no longer supports Ubuntu. AL2 has the same user data for now, but that may change.");
  }
  if (name === "Ubuntu" && !hasImages) {
    const { release } = migration.context.cluster;
    const term = { name: `ubuntu-eks/k8s_${release}/images/*`, owner: CANONICAL };
    migration.change(
      family,
      "select Canonical's latest EKS image",
      spec.at("amiSelectorTerms").set([term], { after: "amiFamily" }),
    );
    migration.risk(
      `The image is for Kubernetes ${release}, and may be a later Ubuntu. Change its name whenever you upgrade the cluster.`,
    );
    return;
  }
  if (hasImages) {
    if (images.conditional || !images.exists)
      migration.risk("amiSelectorTerms is now required. Check that every build or rendering of this object has it.");
    return;
  }
  if (!name || !ALIASED_FAMILIES.includes(name) || family.conditional || migration.isPatched(family)) {
    migration.block(
      "amiSelectorTerms is now required. Select the images by id, name or tags, or with an alias such as al2023@latest.",
      family,
    );
    return;
  }
  const terms = spec.at("amiSelectorTerms");
  migration.change(
    family,
    "select the family's latest image with an alias",
    terms.set([{ alias: `${name.toLowerCase()}@latest` }], { after: "amiFamily" }),
  );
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
