// util-linux's `script` gives the command a real pseudo-terminal.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { NEW_ROLE, OLD_ROLE } from "../support/manifests.ts";

/** Presses one key at each question. */
async function onTerminal(cwd: string, args: string, keys = "") {
  const command = `"${process.execPath}" "${bin}" ${args}`;
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd,
    env: { PATH: process.env.PATH, TERM: "xterm" },
  });
  let [screen, pressed] = ["", 0];
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (screen.split("[q]uit: ").length - 1 > pressed) child.stdin.write(keys[pressed++]);
  });
  const [status] = await once(child, "close");
  return { status, screen };
}

test.each([
  ["yny", 0, [NEW_ROLE, OLD_ROLE, NEW_ROLE]],
  ["na", 0, [OLD_ROLE, NEW_ROLE, NEW_ROLE]],
  ["yq", 0, [NEW_ROLE, OLD_ROLE, OLD_ROLE]],
  ["y\x03", 130, [NEW_ROLE, OLD_ROLE, OLD_ROLE]],
])("the answers %j", async (keys, interrupted, expected) => {
  const names = ["a.yaml", "b.yaml", "c.yaml"];
  const { root, read } = project(Object.fromEntries(names.map((name) => [name, OLD_ROLE])));
  const { status, screen } = await onTerminal(root, ". --write --interactive --keep-going", keys);
  expect([status, names.map(read)], screen).toEqual([interrupted, expected]);
});

test("with no path it prints help, and a diff is coloured", async () => {
  const { root } = project({ "a.yaml": OLD_ROLE });
  expect(await onTerminal(root, "")).toMatchObject({ status: 2, screen: expect.stringContaining("--write") });
  expect((await onTerminal(root, ".")).screen).toContain("\x1b[32m+apiVersion");
});
