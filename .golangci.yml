version: "2"
linters:
  default: standard
  disable:
    - govet # .ci/run runs go vet itself
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions:
        - (*github.com/coder/websocket.Conn).CloseNow
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
