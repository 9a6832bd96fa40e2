// What the API takes in a pod, though the nodes of today no longer provide it.
import type { Context, Field, Resource } from "../../src/plugin/index.ts";
import { renameEntry, reportKey } from "./replace.ts";

const OLD_GPU = "alpha.kubernetes.io/nvidia-gpu";
const DOCKER_SOCKET = /^(\/var)?\/run\/docker(shim)?\.sock$/;

export function checkGpuResource(resource: Resource, context: Context): void {
  for (const container of resource.containers()) {
    const resources = container.at("resources");
    if (!resources.isMap) continue;
    for (const amounts of resources.entries()) {
      const gpu = amounts.at(OLD_GPU);
      if (!gpu.exists) continue;
      const message = `No node has offered ${OLD_GPU} since 1.11, so the pod is never scheduled. Use nvidia.com/gpu, with NVIDIA's device plugin.`;
      reportKey(context, "gpu-resource", gpu, message, renameEntry(gpu, "nvidia.com/gpu"));
    }
  }
}

export function checkDockerSocket(volume: Field, { cluster, report }: Context): void {
  const path = volume.at("hostPath", "path");
  if (!DOCKER_SOCKET.test(path.string ?? "") || path.conditional || volume.conditional || !cluster.atLeast("1.24"))
    return;
  const message =
    "Since 1.24 most nodes do not run Docker, so this socket is missing there. Use the socket of the nodes' container runtime.";
  report(path, message, { check: "docker-socket" });
}
