version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert, usestdlibvars]
  exclusions:
    rules:
      - path: _test\.go
        linters: [usestdlibvars]
run:
  timeout: 20m
