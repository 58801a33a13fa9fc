version: "2"
run:
  build-tags: [accessibility, conformance, eval, firefox]
linters:
  default: standard
  enable: [errorlint, gocritic, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
