// Keeps the findings of the open documents up to date, and routes each request to its project.
import { fileURLToPath } from "node:url";
import {
  type CancellationToken,
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Connection,
  type Diagnostic,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type InitializeResult,
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import manifest from "../../package.json" with { type: "json" };
import { remembered } from "../text/remembered.ts";
import { actionsFor, asksFor, FIX_ALL } from "./actions.ts";
import { diagnosticsOf, notChecked } from "./diagnostics.ts";
import { realPathOf } from "./disk.ts";
import { workspaceEdit } from "./edits.ts";
import type { Options } from "./options.ts";
import { Project, placeOf } from "./project.ts";
import type { FileEdit } from "./questions.ts";

const TYPING_PAUSE_MS = 150;
/** Not every editor reports changes on disk, so the few files that settings come from are polled. */
const POLL_MS = 1000;
const WATCHED = "**/{*.yaml,*.yml,*.json,*.tpl,*.tgz,Kustomization,.gitignore}";

interface OpenDocument {
  readonly document: TextDocument;
  readonly path: string;
  /** Its `Place`, as the key of its project. */
  place?: string;
  /** What was last published for it. */
  shown?: string;
}

export class Server {
  private readonly documents = new TextDocuments(TextDocument);
  /** By URI. The one that changed last comes last. */
  private readonly open = new Map<string, OpenDocument>();
  private readonly projects = new Map<string, Project>();
  /** The revision of which each project has been told. */
  private readonly told = new WeakMap<Project, { revision: number; diskRevision: number }>();
  /** The messages that the user has been shown since the settings last changed. */
  private readonly said = new Set<string>();
  private capabilities: ClientCapabilities = {};
  private folders: string[] = [];
  /** Rises with every change. What was worked out for an earlier one is dropped. */
  private revision = 0;
  private diskRevision = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly options: Options,
  ) {}

  listen(): void {
    const { connection, documents, open } = this;
    connection.onInitialize((params) => this.initialize(params));
    connection.onInitialized(() => this.subscribe());
    connection.onCodeAction((params, token) => this.actions(params, token));
    connection.onDidChangeWatchedFiles(() => this.changed(true));
    connection.onShutdown(() => open.clear());
    documents.onDidSave(() => this.changed(true));
    documents.onDidChangeContent(({ document }) => {
      const known = open.get(document.uri);
      const path = known?.path ?? pathOf(document.uri);
      if (path === undefined) return;
      open.delete(document.uri);
      open.set(document.uri, { ...known, document, path });
      this.changed(!known);
    });
    documents.onDidClose(({ document: { uri } }) => {
      if (!open.delete(uri)) return;
      connection.sendDiagnostics({ uri, diagnostics: [] });
      this.changed(true);
    });
    process.on("exit", () => this.stopProjects(() => true));
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
    setInterval(() => this.poll(), POLL_MS);
    documents.listen(connection);
    connection.listen();
  }

  private initialize({ capabilities, workspaceFolders, rootUri }: InitializeParams): InitializeResult {
    this.capabilities = capabilities;
    this.folders = (workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? ""]).flatMap((uri) => pathOf(uri) ?? []);
    return {
      serverInfo: { name: "manifix", version: manifest.version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
      },
    };
  }

  private subscribe(): void {
    if (!this.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    const watchers = [{ globPattern: WATCHED }];
    // An editor that declines is served like one that cannot watch.
    this.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => {});
  }

  private changed(onDisk: boolean): void {
    this.revision++;
    if (onDisk) this.diskRevision++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.publishAll(), TYPING_PAUSE_MS);
  }

  private poll(): void {
    if (this.locate()) this.changed(true);
  }

  /** Finds each document's project, and stops those that are unused or outdated. Tells whether a result may differ. */
  private locate(): boolean {
    let hasChanged = false;
    const used = new Set<string>();
    for (const each of this.open.values()) {
      const place = JSON.stringify(placeOf(each.path, this.folders));
      hasChanged ||= each.place !== undefined && each.place !== place;
      each.place = place;
      used.add(place);
    }
    this.stopProjects((_, place) => !used.has(place));
    if (this.stopProjects((project) => project.isOutdated)) hasChanged = true;
    if (hasChanged) this.said.clear();
    return hasChanged;
  }

  private stopProjects(test: (project: Project, place: string) => boolean): boolean {
    const stopped = [...this.projects].filter(([place, project]) => test(project, place));
    for (const [place, project] of stopped) {
      project.stop();
      this.projects.delete(place);
    }
    return stopped.length > 0;
  }

  /** One document may change the findings of any other, so all are checked, starting with the one being typed in. */
  private async publishAll(): Promise<void> {
    this.locate();
    // A failed project is started again, since the cause may have been mended in a file that nothing watches.
    this.stopProjects(({ hasFailed }) => hasFailed);
    const revision = ++this.revision;
    for (const each of [...this.open.values()].reverse()) {
      const { document, path } = each;
      let diagnostics: Diagnostic[];
      try {
        diagnostics = diagnosticsOf(document, await this.projectOf(each).ask("problems", path));
      } catch (error) {
        if (revision !== this.revision) return;
        this.say(MessageType.Error, (error as Error).message);
        diagnostics = notChecked(document, (error as Error).message);
      }
      if (revision !== this.revision) return;
      const params = { uri: document.uri, version: document.version, diagnostics };
      if (each.shown !== JSON.stringify(params)) this.connection.sendDiagnostics(params);
      each.shown = JSON.stringify(params);
    }
  }

  private async actions(params: CodeActionParams, token: CancellationToken): Promise<CodeAction[]> {
    const own = this.open.get(params.textDocument.uri);
    if (!own) return [];
    this.poll();
    // "Fix all" may be applied unseen, as on save, so the disk is searched again first.
    if (params.context.only && asksFor(FIX_ALL, params)) this.diskRevision++;
    const byPath = new Map([...this.open.values(), own].map(({ path, document }) => [path, document]));
    const versions = () => [...this.open].map(([uri, { document }]) => `${uri} ${document.version}`).join();
    const asked = versions();
    const isWanted = () => asked === versions() && !token.isCancellationRequested;
    const hasVersions = Boolean(this.capabilities.workspace?.workspaceEdit?.documentChanges);
    const toEdit = (files: readonly FileEdit[]) => workspaceEdit(files, byPath, hasVersions);
    try {
      const actions = await actionsFor(params, { ...own, project: this.projectOf(own), toEdit, isWanted });
      return isWanted() ? actions : [];
    } catch (error) {
      // The findings already say why. An error here would interrupt the user at each move of the cursor.
      this.connection.console.error((error as Error).message);
      return [];
    }
  }

  /** The document's project, told of every change so far. */
  private projectOf({ place = "" }: OpenDocument): Project {
    const tell = (note: string) => this.say(MessageType.Warning, note);
    const project = remembered(this.projects, place, () => new Project(JSON.parse(place), this.options, tell));
    const { revision, diskRevision } = this;
    const told = this.told.get(project);
    if (told?.revision === revision && told.diskRevision === diskRevision) return project;
    this.told.set(project, { revision, diskRevision });
    const open = [...this.open.values()].map((each) => {
      return { path: each.path, text: each.document.getText(), isOwn: each.place === place };
    });
    // If this fails, so does the caller's question, which reports it.
    project.ask("update", open, told?.diskRevision !== diskRevision).catch(() => {});
    return project;
  }

  private say(type: MessageType, message: string): void {
    if (this.said.has(message)) return;
    this.said.add(message);
    this.connection.sendNotification(ShowMessageNotification.type, { type, message: `manifix: ${message}` });
  }
}

/** Undefined for what is no file, such as an old revision in a diff view. */
function pathOf(uri: string): string | undefined {
  try {
    return realPathOf(fileURLToPath(uri));
  } catch {
    return undefined;
  }
}
