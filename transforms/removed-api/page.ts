import type { Page } from "../../src/plugin/index.ts";

export const page: Page = {
  finds: `An object in an API version that the target has removed (an error) or deprecated (a warning). Also an object
whose \`apiVersion\` was raised by hand while its fields are still those of the older version. Each object moves whole, to
the best version that the target serves, or stays as it was.`,

  why: `A cluster refuses a removed version. Changing only the \`apiVersion\` is often refused too, or is accepted and
behaves differently.

Where a default changed, the old one is written out. \`--defaults rollout\` takes the new \`revisionHistoryLimit\` and
\`progressDeadlineSeconds\`, which do not affect how pods are replaced, and writes out the rest. \`--defaults new\` writes
none, and warns of each thing that will behave differently.

A key that neither version has was ignored by the old server, and kubectl refuses it today. If it is one plain setting,
the fix removes it with a warning. If it has content under it, or looks misspelt or misplaced, it is left to
\`unknown-field\`. An object is not migrated while it has a key that cannot be read, or a field that the new version has no
place for.`,

  unsafe: `A fix is unsafe when the object has a field that the old version ignored and the new one obeys, such as
\`defaultBackend\` in a beta Ingress. It is also unsafe when a placeholder supplies something that the move depends on, such as a strategy, a list of
paths or a port that may be a name. The finding says what to check. Each check below lists its other unsafe cases.`,
};
