version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - nilerr
    - unconvert
    - wastedassign
  exclusions:
    rules:
      # Models keep PostgreSQL's names, such as LW_SHARED and logicalrep_worker_launch.
      - path: ^model/
        text: "ST1003"
      # These are kept as they were first written, so that the engine is tuned and not they.
      - path: ^bench/natural/
        linters: [staticcheck]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
