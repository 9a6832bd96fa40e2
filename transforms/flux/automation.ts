import type { Field } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";

const REMOVED_DATA = /\.Updated\b|\.Changed\.ImageResult\b/;

/** The commit message that Flux's guides gave: a line for each image. */
const IMAGE_LOOP =
  /(\{\{-?\s*range\s+)\.(?:Updated|Changed\.ImageResult)\.Images(\s*-?\}\}[^{]*\{\{-?\s*(?:print(?:ln)?\s+)?\.)(?=\s*-?\}\}[^{]*\{\{-?\s*end\b)/g;

export function migrateAutomation(migration: PackMigration): void {
  const { spec } = migration;
  migrateMessage(migration, spec.at("git", "commit", "messageTemplate"));
  if (!migration.resource.apiVersion?.endsWith("/v1alpha1")) return;
  migrateMessage(migration, spec.at("commit", "messageTemplate"));
  nestUnderGit(migration);
}

function migrateMessage(migration: PackMigration, template: Field): void {
  const text = template.text ?? "";
  if (!REMOVED_DATA.test(text)) return;
  if (REMOVED_DATA.test(text.replace(IMAGE_LOOP, ""))) {
    const message =
      "commit templates have lost .Updated and .Changed.ImageResult; use .Changed.FileChanges, .Changed.Objects or .Changed.Changes";
    migration.block(template, message);
    return;
  }
  const replacements = [...text.matchAll(IMAGE_LOOP)].map(({ 0: loop, 1: start, 2: body, index }) => ({
    start: index,
    end: index + loop.length,
    text: `${start}.Changed.Changes${body}NewValue`,
  }));
  migration.change(template, "messageTemplate ranges over .Changed.Changes", template.replace(replacements));
  migration.risk(template, "commit messages then list each new value, which may be a tag without its image");
}

function nestUnderGit(migration: PackMigration): void {
  const { spec } = migration;
  const checkout = spec.at("checkout");
  const repository = checkout.at("gitRepositoryRef");
  const setters = spec.at("update", "setters");
  if (setters.exists)
    migration.block(setters, "update.setters is gone; write strategy: Setters, and a path if need be");
  if (isOpaque(checkout) || isOpaque(repository)) {
    migration.block(checkout, "a placeholder supplies checkout; split it into sourceRef and git.checkout by hand");
  } else if (migration.has(repository)) {
    const kind = repository.at("kind").set("GitRepository", { before: "name" });
    const move = repository.moveTo(spec.at("sourceRef"), { before: "checkout" });
    migration.change(repository, "gitRepositoryRef becomes sourceRef", kind, move);
  }
  migration.move(checkout.at("branch"), ["ref", "branch"]);
  migration.move(spec.at("commit", "authorName"), ["author", "name"]);
  migration.move(spec.at("commit", "authorEmail"), ["author", "email"]);
  if (checkout.at("branch").exists) migration.move(checkout, ["git", "checkout"]);
  else if (checkout.exists) migration.change(checkout, "checkout goes", checkout.remove());
  migration.move(spec.at("commit"), ["git", "commit"]);
  migration.move(spec.at("push"), ["git", "push"]);
}
