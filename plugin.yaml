# Makes this package a Helm 4 post-renderer: helm plugin install "$(npm root -g)/manifix"
apiVersion: v1
type: postrenderer/v1
name: manifix
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: node
      args: ["${HELM_PLUGIN_DIR}/dist/manifix.cjs"]
