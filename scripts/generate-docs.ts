import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { generatedDocuments, PAGES } from "./documents.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const documents = generatedDocuments(root);
rmSync(join(root, PAGES), { recursive: true, force: true });
mkdirSync(join(root, PAGES), { recursive: true });
for (const [path, text] of documents) writeFileSync(join(root, path), text);
