/** The deepest real definitions reach about 60. */
export const MAX_DEPTH = 200;
/** How many values a document's aliases may add to it. */
export const MAX_ALIASED_VALUES = 1_000_000;
/** etcd stores no object above 1.5 MiB, so only a `List` comes near this. */
export const MAX_DOCUMENT_MEBIBYTES = 16;
/** How many readings the nested branches of one templated document may need. */
export const MAX_VIEWS = 64;
