- id: manifix
  name: manifix
  description: Repair Kubernetes manifests in place.
  entry: manifix --write --skip-test-data
  language: node
  files: &manifests '\.(ya?ml|json)(\.(template|tpl|tmpl|j2|in))?$|\.tf$|(^|/)templates/.*\.tpl$|(^|/)Kustomization$'
  # A Kustomize base and its patches must be fixed by one process.
  require_serial: true

- id: manifix-check
  name: manifix (check only)
  description: Fail if a Kubernetes manifest needs repair.
  entry: manifix --check --skip-test-data --diff
  language: node
  files: *manifests
  require_serial: true
