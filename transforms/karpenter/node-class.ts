import type { Field, Migration } from "../../src/plugin/index.ts";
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

export function migrateNodeClass(migration: Migration): void {
  const terms = migration.resource.at("spec", "amiSelectorTerms");
  for (const term of terms.items().filter((each) => each.at("id").string && !each.at("id").conditional)) {
    const ignored = ["name", "owner", "tags"].map((key) => term.at(key)).filter((field) => field.exists);
    for (const field of ignored) migration.remove(field, "remove the ignored fields of AMI terms that have an id");
  }
  completeNodeClass(migration, terms);
}

/** What an old EC2NodeClass and an AWSNodeTemplate both need. `images` is the field that selects their AMIs. */
export function completeNodeClass(migration: Migration, images: Field): void {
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
