// An editor, as far as the language server can tell.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { bin, project } from "../support/command.ts";

const CAPABILITIES = { workspace: { workspaceEdit: { documentChanges: true } } };

/** `args` may be made from the project's folder. */
export async function editor(files, { args = (_root) => [], capabilities = CAPABILITIES, initializationOptions } = {}) {
  const tree = project(files);
  const server = spawn(process.execPath, [bin, "lsp", "--stdio", ...args(tree.root)], { cwd: tree.root });
  const connection = createMessageConnection(server.stdout, server.stdin);
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const [documents, published, messages] = [new Map(), [], []];
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  connection.onNotification("textDocument/publishDiagnostics", (params) => void published.push(params));
  connection.onNotification("window/showMessage", ({ message }) => void messages.push(message));
  connection.listen();

  const uriOf = (name) => pathToFileURL(tree.path(name)).href;
  const workspaceFolders = [{ uri: uriOf("."), name: "project" }];
  await connection.sendRequest("initialize", {
    processId: null,
    capabilities,
    workspaceFolders,
    initializationOptions,
  });
  connection.sendNotification("initialized", {});

  const latest = (name) => published.findLast(({ uri }) => uri === uriOf(name));
  const until = (read) => expect.poll(read, { timeout: 60_000, interval: 20 });
  const self = {
    ...tree,
    server,
    connection,
    published,
    messages,
    uriOf,
    log: () => log,
    open(name, text = tree.read(name)) {
      documents.set(uriOf(name), TextDocument.create(uriOf(name), "yaml", 1, text));
      const textDocument = { uri: uriOf(name), languageId: "yaml", version: 1, text };
      connection.sendNotification("textDocument/didOpen", { textDocument });
    },
    /** Replaces the range, or the whole text. */
    type(name, text, range?) {
      const document = documents.get(uriOf(name));
      const contentChanges = [{ text, range }];
      TextDocument.update(document, contentChanges, document.version + 1);
      const textDocument = { uri: document.uri, version: document.version };
      connection.sendNotification("textDocument/didChange", { textDocument, contentChanges });
    },
    close(name) {
      documents.delete(uriOf(name));
      connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
    },
    /** Those of the document's present version. */
    async diagnostics(name) {
      await until(() => latest(name)?.version).toBe(documents.get(uriOf(name)).version);
      return latest(name).diagnostics;
    },
    /** To wait for a change that comes from elsewhere. */
    expectShown: (name) => until(() => latest(name)?.diagnostics.map(({ code, message }) => code ?? message)),
    /** `line` counts from 0. Default: the whole document. */
    actions(name, { line, only } = {}) {
      const range = { start: { line: line ?? 0, character: 0 }, end: { line: line ?? 10_000, character: 0 } };
      const context = { diagnostics: [], only };
      return connection.sendRequest("textDocument/codeAction", { textDocument: { uri: uriOf(name) }, range, context });
    },
    async action(name, title, line?) {
      const actions = await self.actions(name, { line });
      expect(actions.map((action) => action.title)).toContainEqual(expect.stringMatching(title));
      return self.textsAfter(actions.find((action) => title.test(action.title)));
    },
    /** The texts that an action gives, by name. A byte order mark is kept out of a file that the editor has to load. */
    textsAfter({ edit }) {
      const changes = edit.documentChanges?.map(({ textDocument, edits }) => [textDocument.uri, edits]);
      const texts = (changes ?? Object.entries(edit.changes)).map(([uri, edits]) => {
        const saved = documents.has(uri) ? "" : readFileSync(fileURLToPath(uri), "utf8");
        const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
        const document = documents.get(uri) ?? TextDocument.create(uri, "yaml", 0, saved.slice(mark.length));
        return [fileURLToPath(uri).slice(tree.root.length + 1), mark + TextDocument.applyEdits(document, edits)];
      });
      return Object.fromEntries(texts);
    },
  };
  return self;
}
