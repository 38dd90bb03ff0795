rules:
  # actionlint 1.7.12 refuses the `$/action` that this asks for.
  self-repository:
    ignore:
      - e2e.yml
