$schema: ./node_modules/manifix/schema/config.json
target: 1.30
transforms:
  deprecated-field: off
  removed-api:
    defaults: new
packs: [cert-manager]
plugins: []
ignore:
  - vendor/
