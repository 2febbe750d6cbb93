version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocognit
    - misspell
    - nilerr
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 35
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
