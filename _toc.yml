format: jb-book
root: book/welcome
parts:
  - caption: Start here
    chapters:
      - file: book/method
      - file: book/verdicts
      - file: book/errata
  - caption: Decaying rewards
    chapters:
      - file: book/rewards
      - file: notebooks/rewards/theorem-3-6
      - file: notebooks/rewards/lemmas
      - file: notebooks/rewards/experiments
      - file: notebooks/rewards/overload
  - caption: Manual
    chapters:
      - file: book/manual/building
      - file: book/manual/writing
      - file: book/api/index
        sections:
          - file: book/api/rewards
          - file: book/api/shared
      - file: book/references
