// `manifix lsp`. This process only speaks the protocol, so it answers however long a check takes.
import { createConnection } from "vscode-languageserver/node";
import { type Options, parseOptions } from "./options.ts";
import { Server } from "./server.ts";

/** Settles only for a mistake in the arguments: the protocol's `exit` ends the process. */
export async function serve(args: readonly string[]): Promise<number> {
  let options: Options;
  try {
    options = parseOptions(args);
  } catch (error) {
    process.stderr.write(`manifix: ${(error as Error).message}\n`);
    return 2;
  }
  new Server(createConnection(process.stdin, process.stdout), options).listen();
  return new Promise(() => {});
}
