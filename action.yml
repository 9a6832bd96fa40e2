name: manifix
description: Finds what a Kubernetes cluster would refuse in manifests, charts and overlays, and can fix it.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files, folders or globs, one on each line.
    default: .
  working-directory:
    description: Where manifix runs and looks for its config. The other paths start here.
    default: .
  target:
    description: The cluster's release, in quotes, such as "1.30". Without it, the config's target holds.
  fail-on:
    description: The least severity that fails the step. One of error, warning and never.
    default: error
  strict:
    description: Make unknown keys errors, as kubectl does.
    default: "false"
  baseline:
    description: Report and fix only the findings that this file does not list.
  config:
    description: Use this config, and run its plugins.
  trust-config:
    description: Run the plugins of the nearest .manifix.yaml.
    default: "false"
  only:
    description: Run only these transforms or checks.
  skip:
    description: Do not run these transforms or checks.
  with:
    description: Turn on these packs, or fixes that wait to be asked for.
  options:
    description: Options of transforms, one TRANSFORM.NAME=VALUE on each line.
  crds:
    description: Files or folders of CRDs to check custom resources against, one on each line.
  write:
    description: Fix the files, for later steps. Only what remains can then fail the step.
    default: "false"
  unsafe:
    description: Also apply fixes that may change behaviour.
    default: "false"
  sarif-file:
    description: Write a SARIF report to this file.

outputs:
  changed:
    description: Whether files were written, as true or false.
    value: ${{ steps.run.outputs.changed }}
  sarif-file:
    description: The absolute path of the SARIF report. Empty if none was written.
    value: ${{ steps.run.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # The checkout holds no dist/ until a job's first use of the action.
    - name: Build manifix
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if ! node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor < 20019 ? 1 : 0)'; then
          echo "::error title=manifix::manifix needs Node 20.19 or later. Add actions/setup-node before this step."
          exit 2
        fi
        if [ ! -f dist/manifix.cjs ] || [ ! -d node_modules/jiti ]; then
          npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund
          npm run build -- --no-types
        fi
    - name: Run manifix
      id: run
      shell: bash
      env:
        MANIFIX_INPUTS: ${{ toJSON(inputs) }}
      run: node "$GITHUB_ACTION_PATH/node_modules/jiti/lib/jiti-cli.mjs" "$GITHUB_ACTION_PATH/scripts/action/main.ts"
