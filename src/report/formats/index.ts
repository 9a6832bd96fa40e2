import type { ReportFormat } from "../types.ts";

const LOADERS = {
  text: async () => (await import("../text/index.ts")).text,
  json: async () => (await import("./json.ts")).json,
  sarif: async () => (await import("./sarif.ts")).sarif,
  github: async () => (await import("./github.ts")).github,
  markdown: async () => (await import("./markdown.ts")).markdown,
  gitlab: async () => (await import("./gitlab.ts")).gitlab,
  junit: async () => (await import("./junit.ts")).junit,
};

export const FORMATS = Object.keys(LOADERS) as (keyof typeof LOADERS)[];

/** Any but `text` is printed on stdout, in place of the diff. */
export function loadReportFormat(name: keyof typeof LOADERS): Promise<ReportFormat> {
  return LOADERS[name]();
}
