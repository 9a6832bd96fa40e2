// Reads the releases of a clone of https://github.com/kubernetes/api, whose tag v0.36.1 belongs to Kubernetes 1.36.1.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";

export interface Source {
  readonly release: string;
  /** The tag, or for a commit after it, the tag with `+` and that commit. */
  readonly version: string;
  /** The text of each API package's files, by the package's folder, such as `apps/v1`. */
  readonly packages: ReadonlyMap<string, readonly string[]>;
}

/** Alpha tags are left out: whole APIs still come and go until the first beta. */
const TAG = /^v0\.(\d+)\.\d+(?:-(?:beta|rc)\.\d+)?$/;
const API_FILE = /^\w+\/v\d\w*\/(?!generated\.|zz_generated\.(?!prerelease)|\w*_(?:test|generated)\.go)[\w.-]+\.go$/;

/** The last tag of each release, from the minor release `first` on. One that is not final also comes as it now stands. */
export function readSources(clone: string, first: number): Source[] {
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", maxBuffer: Infinity });
  const tags = new Map<number, string>();
  const all = git("-c", "versionsort.suffix=-", "tag", "--sort=version:refname", "--list", "v0.*").split("\n");
  for (const tag of all) {
    const minor = Number(TAG.exec(tag)?.[1]);
    if (minor >= first) tags.set(minor, tag);
  }
  const read = (minor: number, version: string, commit: string): Source => {
    const packages = new Map<string, string[]>();
    for (const path of git("ls-tree", "-r", "--name-only", commit).split("\n")) {
      if (!API_FILE.test(path)) continue;
      packages.set(dirname(path), [...(packages.get(dirname(path)) ?? []), git("show", `${commit}:${path}`)]);
    }
    return { release: `1.${minor}`, version, packages };
  };
  const head = git("rev-parse", "--short=10", "HEAD").trim();
  return [...tags].flatMap(([minor, tag]) => {
    // Fields still change after a beta, on the default branch until the next release is opened there.
    const isOpen = tag.includes("-") && !all.some((other) => other.startsWith(`v0.${minor + 1}.`));
    return [read(minor, tag, tag), ...(isOpen ? [read(minor, `${tag}+${head}`, head)] : [])];
  });
}
