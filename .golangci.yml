version: "2"

run:
  timeout: 10m
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - godox
    - intrange
    - makezero
    - mirror
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - testableexamples
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # The import rule of docs/architecture.md. Tests may import anything.
    depguard:
      rules:
        # What all may import knows nothing of the rest.
        base:
          list-mode: strict
          files:
            - '${config-path}/internal/base/**'
            - '${config-path}/internal/slot/*.go'
            - '${config-path}/affine/*.go'
            - '!$test'
          allow:
            - $gostd
            - github.com/downhill/downhill/internal/base/
        # The engine lies beneath the graph, and has no dependency but cpuid.
        engine:
          list-mode: strict
          files:
            - '${config-path}/internal/engine/**'
            - '!${config-path}/internal/engine/kernel/gen/**'
            - '${config-path}/crossover/*.go'
            - '${config-path}/dirty/*.go'
            - '${config-path}/layout/*.go'
            - '!$test'
          allow:
            - $gostd
            - github.com/klauspost/cpuid/v2
            - github.com/downhill/downhill/affine$
            - github.com/downhill/downhill/crossover$
            - github.com/downhill/downhill/dirty$
            - github.com/downhill/downhill/layout$
            - github.com/downhill/downhill/internal/base/
            - github.com/downhill/downhill/internal/engine/
            - github.com/downhill/downhill/internal/slot$
        # Nor has the graph, which knows none of the systems that attach to it.
        graph:
          list-mode: strict
          files:
            - '${config-path}/scenegraph/*.go'
            - '!$test'
          allow:
            - $gostd
            - github.com/downhill/downhill/affine$
            - github.com/downhill/downhill/crossover$
            - github.com/downhill/downhill/dirty$
            - github.com/downhill/downhill/layout$
            - github.com/downhill/downhill/internal/base/
            - github.com/downhill/downhill/internal/engine/
            - github.com/downhill/downhill/internal/slot$
        # What systems share reaches a graph as a user's code would.
        system:
          list-mode: strict
          files:
            - '${config-path}/internal/system/**'
            - '!$test'
          allow:
            - $gostd
            - github.com/downhill/downhill/affine$
            - github.com/downhill/downhill/scenegraph$
            - github.com/downhill/downhill/internal/base/
            - github.com/downhill/downhill/internal/system/
        # Above the graph, only drawing, animation, collisions and measurements see the engine.
        engine-users:
          files:
            - '$all'
            - '!${config-path}/internal/engine/**'
            - '!${config-path}/scenegraph/*.go'
            - '!${config-path}/render/**'
            - '!${config-path}/anim/**'
            - '!${config-path}/spatial/**'
            - '!${config-path}/crossover/calibrate/*.go'
            - '!${config-path}/internal/lab/columns/*.go'
            - '!$test'
          deny:
            - {pkg: github.com/downhill/downhill/internal/engine/, desc: use the calls of scenegraph}
        # The library does not link what measures it. Calibration is a measurement.
        lab-users:
          files:
            - '$all'
            - '!${config-path}/internal/lab/**'
            - '!${config-path}/internal/learn/**'
            - '!${config-path}/bench/**'
            - '!${config-path}/cmd/**'
            - '!${config-path}/crossover/calibrate/*.go'
            - '!$test'
          deny:
            - {pkg: github.com/downhill/downhill/internal/lab/, desc: the library must not import its measurements}
            - {pkg: github.com/downhill/downhill/bench, desc: the library must not import its measurements}
        # The book and its tools come last, before the command.
        learn-users:
          files:
            - '$all'
            - '!${config-path}/internal/learn/**'
            - '!${config-path}/book/**'
            - '!${config-path}/exercises/**'
            - '!${config-path}/cmd/**'
            - '!$test'
          deny:
            - {pkg: github.com/downhill/downhill/internal/learn/, desc: only the command imports the book and its tools}
            - {pkg: github.com/downhill/downhill/book, desc: only the command imports the book and its tools}
            - {pkg: github.com/downhill/downhill/exercises, desc: only the command imports the book and its tools}
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      enable-all: true
      disable:
        # Results are promised bit for bit, so tests compare floats exactly.
        - float-compare
        - require-error
  exclusions:
    generated: strict
    rules:
      # A failed write to a terminal or a hash leaves nothing to do.
      - linters: [errcheck]
        text: 'fmt\.Fprint(f|ln)?'
      # The descriptions of loops are meant to read like programs.
      - linters: [revive, staticcheck]
        text: dot.imports
        path: kernel/gen/
      - linters: [gocognit]
        path: _test\.go

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/downhill/downhill

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
