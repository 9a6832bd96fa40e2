import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { bin, project } from "../support/command.ts";
import { codeBlocks } from "../support/docs.ts";
import { TREES } from "../support/trees.ts";
import { run } from "./support.ts";

const SESSION = `
vim.cmd.edit("base/object.yaml")
assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), "no finding came")
local found = vim.diagnostic.get(0)[1]
io.write(vim.json.encode({ found.code, vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] }))
vim.lsp.buf.code_action({ context = { only = { "source.fixAll" }, diagnostics = {} }, apply = true })
assert(vim.wait(60000, function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end), "the finding stayed")
vim.cmd.wall()
`;

test.each([
  ["LF", (text) => text],
  ["a byte order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("Neovim, set up as the manual says, shows a finding and fixes a tree with %s", async (_, encode) => {
  const tree = Object.entries(TREES["a JSON patch"]).map(([name, text]) => [name, encode(text)]);
  const [edited, written] = [0, 1].map(() => project({ ".git/HEAD": "", ...Object.fromEntries(tree) }));
  const home = project({ "init.lua": codeBlocks("docs/editors.md", "lua")[0], "session.lua": SESSION });
  mkdirSync(home.path("bin"));
  symlinkSync(bin, home.path("bin/manifix"));
  const folders = ["CONFIG", "DATA", "STATE", "CACHE"].map((name) => [`XDG_${name}_HOME`, home.path(name)]);
  const env = { ...Object.fromEntries(folders), PATH: `${home.path("bin")}:${process.env.PATH}` };

  const args = ["--headless", "-n", "-u", home.path("init.lua"), "-l", home.path("session.lua")];
  const { status, stdout, stderr } = await run("nvim", args, { cwd: edited.root, env });
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual([expect.stringMatching(/^removed-api\//), "extensions/v1beta1"]);
  written.run([".", "--write"]);
  expect(tree.map(([name]) => edited.read(name))).toEqual(tree.map(([name]) => written.read(name)));
});
