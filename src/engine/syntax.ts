import type { Transform } from "../plugin/index.ts";

/** The checks that reading a file makes by itself. They are listed as a transform's are, and run whatever is chosen. */
export const syntax: Transform = {
  name: "syntax",
  description: "Report text that cannot be read as a manifest.",
  checks: {
    "invalid-yaml": {
      description: "A document that looks like a manifest is not valid YAML or JSON.",
      details:
        "kubectl refuses the file, and manifix leaves the document as it is. The finding names the cause, such as a tab, " +
        "a merge conflict, a `//` comment in JSON or a no-break space that came along with a paste.",
      source: "https://yaml.org/spec/1.1/",
      severity: "error",
      topic: "invalid-yaml",
      cures: ["error converting YAML to JSON: yaml: line …", "invalid character … looking for beginning of …"],
    },
    "stray-character": {
      description: "A key, an `apiVersion` or a `kind` holds an invisible character such as U+200B, or curly quotes.",
      details:
        "Such characters come along with text that is copied from a web page. The cluster reads another key than " +
        "the one you see. Removing the character is safe where the cluster refuses the key as it stands.",
      source: "https://www.unicode.org/faq/unsup_char.html",
      topic: "stray-character",
      cures: ["error validating data: apiVersion not set", "error validating data: kind not set"],
    },
    "not-an-object": {
      description: "A document that is meant as a manifest, or stands among manifests, is not a Kubernetes object.",
      details:
        "Every document needs an `apiVersion` and a `kind`, spelt exactly so. A key such as `Kind` is renamed. A " +
        "document with neither is often the rest of an object that a misplaced `---` cut off.",
      source: "https://kubernetes.io/docs/concepts/overview/working-with-objects/#required-fields",
      topic: "not-an-object",
      strict: true,
      cures: ["Object 'Kind' is missing in …", "error validating data: [apiVersion not set, kind not set]"],
    },
    "bare-array": {
      description: "A JSON file holds an array of objects, as `jq .items` prints it.",
      details: "manifix checks and fixes the objects, but kubectl reads them only as the `items` of a `List`.",
      source: "https://kubernetes.io/docs/reference/using-api/api-concepts/#collections",
      topic: "bare-array",
      strict: true,
      cures: ["json: cannot unmarshal array into Go value of type unstructured.detector"],
    },
    encoding: {
      description: "A file that looks like a manifest is not valid UTF-8 or UTF-16.",
      details: "manifix never rewrites bytes that it cannot read as text. Save the file as UTF-8.",
      source: "https://yaml.org/spec/1.1/#id868742",
      severity: "error",
      topic: "encoding",
      cures: ["yaml: invalid leading UTF-8 octet", "yaml: control characters are not allowed"],
    },
    template: {
      description: "A template, or a file of another language, cannot be read far enough to be checked.",
      details: "Render it and check the result, for example with `helm template . | manifix --check`.",
      source: "https://helm.sh/docs/chart_template_guide/debugging/",
      topic: "unreadable-template",
    },
    "unused-ignore": {
      description: "An ignore comment silences nothing.",
      details:
        "The finding that it was written for is gone, or the comment names no check. Remove it, so that it does not " +
        "hide a later fault. A comment is judged only in a run that has all the checks that it could silence.",
      source: "https://kubernetes.io/docs/concepts/configuration/overview/",
      severity: "note",
      topic: "unused-ignore",
    },
  },
  resource() {},
};
