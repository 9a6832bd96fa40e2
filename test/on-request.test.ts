import { expect, test } from "vitest";
import { fix } from "../src/index.ts";

const pod = `apiVersion: v1
kind: Pod
metadata: {name: pause}
spec:
  containers:
    - {name: main, image: "k8s.gcr.io/pause:3.5"}
`;

test.each([
  [{}, false],
  [{ with: ["dead-image"] }, true],
  [{ only: ["dead-image/frozen"] }, true],
  [{ unsafe: true }, true],
])("with %j, whether an image that still pulls is moved: %s", async (options, isMoved) => {
  const { text } = await fix(pod, options);
  expect(text).toBe(isMoved ? pod.replace("k8s.gcr.io", "registry.k8s.io") : pod);
});
