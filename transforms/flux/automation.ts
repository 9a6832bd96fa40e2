import type { Field, Migration } from "../../src/plugin/index.ts";

const REMOVED_DATA = /\.Updated\b|\.Changed\.ImageResult\b/;

/** The commit message that Flux's guides gave: a line for each image. */
const IMAGE_LOOP =
  /(\{\{-?\s*range\s+)\.(?:Updated|Changed\.ImageResult)\.Images(\s*-?\}\}[^{]*\{\{-?\s*(?:print(?:ln)?\s+)?\.)(?=\s*-?\}\}[^{]*\{\{-?\s*end\b)/g;

export function migrateAutomation(migration: Migration): void {
  const spec = migration.resource.at("spec");
  migrateMessage(migration, spec.at("git", "commit", "messageTemplate"));
  if (!migration.resource.apiVersion?.endsWith("/v1alpha1")) return;
  migrateMessage(migration, spec.at("commit", "messageTemplate"));
  nestUnderGit(migration);
}

function migrateMessage(migration: Migration, template: Field): void {
  const text = template.text ?? "";
  if (!REMOVED_DATA.test(text)) return;
  if (REMOVED_DATA.test(text.replace(IMAGE_LOOP, ""))) {
    migration.block(
      "Commit templates no longer have .Updated or .Changed.ImageResult. Use .Changed.Changes or .Changed.Objects.",
      template,
    );
    return;
  }
  const replacements = [...text.matchAll(IMAGE_LOOP)].map(({ 0: loop, 1: start, 2: body, index }) => ({
    start: index,
    end: index + loop.length,
    text: `${start}.Changed.Changes${body}NewValue`,
  }));
  migration.change(template, "make messageTemplate range over .Changed.Changes", template.replace(replacements));
  migration.risk("Commit messages then list each new value, which may be a tag without its image.");
}

function nestUnderGit(migration: Migration): void {
  const spec = migration.resource.at("spec");
  const checkout = spec.at("checkout");
  const repository = checkout.at("gitRepositoryRef");
  const setters = spec.at("update", "setters");
  if (JSON.stringify(setters.value) === "{}" && !spec.at("update", "strategy").exists) {
    migration.change(
      setters,
      "replace update.setters with a strategy",
      setters.set("Setters"),
      setters.rename("strategy"),
    );
  } else if (setters.exists) {
    migration.block(
      "update.setters was removed. Set update.strategy to Setters, with a path if you need one.",
      setters,
    );
  }
  if (checkout.opaque || repository.opaque) {
    migration.block("A placeholder supplies checkout. Split it into sourceRef and git.checkout.", checkout);
  } else if (migration.has(repository)) {
    const kind = repository.at("kind").set("GitRepository", { before: "name" });
    const move = repository.moveTo(spec.at("sourceRef"), { before: "checkout" });
    migration.change(repository, "replace gitRepositoryRef with sourceRef", kind, move);
  }
  const step = { step: "move the Git settings under spec.git" };
  const commit = spec.at("commit");
  migration.moveTo(checkout.at("branch"), checkout.at("ref", "branch"), step);
  migration.moveTo(commit.at("authorName"), commit.at("author", "name"), step);
  migration.moveTo(commit.at("authorEmail"), commit.at("author", "email"), step);
  if (checkout.at("branch").exists) migration.moveTo(checkout, spec.at("git", "checkout"), step);
  else if (checkout.entries().every(({ key }) => key === "gitRepositoryRef")) migration.remove(checkout);
  else migration.block("spec.checkout has unknown fields. Remove them, or move them under git.checkout.", checkout);
  migration.moveTo(commit, spec.at("git", "commit"), step);
  migration.moveTo(spec.at("push"), spec.at("git", "push"), step);
}
