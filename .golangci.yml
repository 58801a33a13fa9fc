version: "2"
run:
  build-tags: [accessibility, conformance, eval, firefox]
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, lll, revive, unconvert, unparam]
  settings:
    lll:
      line-length: 140
    # Imports point one way; docs/contributing.md has the picture. A name covers the packages below it, unless it ends in $.
    depguard:
      rules:
        model:
          files: ["**/core/{transcript,view}/*.go", "**/core/internal/{models,text}/**"]
          list-mode: lax
          deny: &onlyAllowed [{pkg: carryover, desc: imports point one way}]
          allow: [carryover/core/internal/models, carryover/core/internal/text, carryover/core/view]
        stored-formats:
          files: ["**/core/internal/stored/**"]
          list-mode: lax
          deny: *onlyAllowed
          allow: [carryover/core/internal/text]
        facts-and-tokens:
          files: ["**/core/internal/{facts,notes,tokens,secret,provider,reference}/**"]
          list-mode: lax
          deny: *onlyAllowed
          allow:
            - carryover/core/internal/facts
            - carryover/core/internal/models
            - carryover/core/internal/notes
            - carryover/core/internal/provider
            - carryover/core/internal/text
            - carryover/core/internal/tokens
            - carryover/core/transcript
            - carryover/core/view
        compaction:
          files: ["**/core/internal/{compact,summary,handover,repeats}/**"]
          deny:
            - {pkg: carryover/core/internal/strategy, desc: the runner knows no strategy}
        below-the-analyses:
          files: ["**/core/internal/{strategy,compact,summary,handover,repeats,read,write}/**"]
          deny:
            - {pkg: carryover/core/internal/audit, desc: only core uses the analyses}
            - {pkg: carryover/core/internal/findings, desc: only core uses the analyses}
            - {pkg: carryover/core/internal/recall, desc: only core uses the analyses}
            - {pkg: carryover/core/internal/replay, desc: only core uses the analyses}
        no-reader:
          files: ["**/core/internal/**", "!**/core/internal/read/**"]
          deny:
            - {pkg: carryover/core/internal/read, desc: only core reads a file}
        no-writer:
          files: ["**/core/internal/**"]
          deny:
            - {pkg: carryover/core/internal/write, desc: only core writes an export}
        formats:
          files: ["**/core/internal/{read,write}/**"]
          deny:
            - {pkg: carryover/core/internal/compact, desc: a format knows nothing of compaction}
            - {pkg: carryover/core/internal/strategy, desc: a format knows nothing of compaction}
        pure-core:
          files: ["**/core/**"]
          deny:
            - {pkg: carryover/app, desc: core is a library}
            - {pkg: net/http, desc: core touches no network}
            - {pkg: os, desc: core touches no file}
            - {pkg: syscall, desc: core knows no browser}
        page:
          files: ["**/app/internal/{ui,state,protocol,endpoint,folder}/**"]
          list-mode: lax
          allow: [carryover/core/view]
          deny:
            - {pkg: carryover/core, desc: the page asks the worker}
            - {pkg: carryover/app/internal/worker, desc: the page asks the worker}
        state:
          files: ["**/app/internal/{state,protocol,worker}/**", "!**/worker/port/*.go"]
          deny:
            - {pkg: carryover/app/internal/ui, desc: the UI draws the state}
            - {pkg: github.com/maxence-charriere/go-app, desc: this is tested without a browser}
            - {pkg: syscall/js, desc: this is tested without a browser}
        protocol:
          files: ["**/app/internal/{protocol,worker}/**"]
          deny:
            - {pkg: carryover/app/internal/state, desc: the worker knows only the protocol}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [depguard], path: '_test\.go$|test/[^/]*\.go$|/directive/sample/'}
      # So that a scripted test reads like the rule that it checks.
      - {linters: [revive], text: dot-imports, source: 'test"$'}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
