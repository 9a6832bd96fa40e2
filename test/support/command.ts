import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const bin = fileURLToPath(new URL("../../dist/manifix.cjs", import.meta.url));

interface RunOptions {
  input?: string | Uint8Array;
  /** Added to an environment that holds only PATH. */
  env?: Record<string, string>;
  /** Relative to the project. */
  cwd?: string;
}

/** A temporary folder with these files, removed when the test ends, in which to run the built command. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "manifix-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));

  const path = (name: string) => join(root, name);
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  return {
    root,
    path,
    write,
    read: (name: string) => readFileSync(path(name), "utf8"),
    run(args: string[], { input = "", env, cwd = "." }: RunOptions = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
        cwd: path(cwd),
        input,
        env: { PATH: process.env.PATH, ...env },
        maxBuffer: 2 ** 28,
      });
      return { status, stdout: stdout.toString(), stderr: stderr.toString(), bytes: stdout };
    },
  };
}
