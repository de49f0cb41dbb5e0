format: jb-book
root: book/welcome
parts:
  - caption: Start here
    chapters:
      - file: book/method
      - file: book/primer
      - file: book/notation
  - caption: Decaying rewards
    chapters:
      - file: book/rewards
      - file: notebooks/rewards/model
      - file: book/playgrounds/rewards
      - file: notebooks/rewards/theorem-3-6
      - file: notebooks/rewards/lemmas
      - file: notebooks/rewards/lemmas-3-1-and-3-2
      - file: notebooks/rewards/lemma-3-3
      - file: notebooks/rewards/experiments
      - file: notebooks/rewards/overload
  - caption: Deadlines
    chapters:
      - file: book/deadlines
      - file: notebooks/deadlines/model
      - file: book/playgrounds/deadlines
      - file: notebooks/deadlines/dominance
      - file: notebooks/deadlines/theorem-1
      - file: notebooks/deadlines/theorem-2
      - file: notebooks/deadlines/theorem-3
      - file: notebooks/deadlines/theorem-4
      - file: notebooks/deadlines/theorem-5
      - file: notebooks/deadlines/theorem-6
      - file: notebooks/deadlines/theorem-7
      - file: notebooks/deadlines/theorem-8
      - file: notebooks/deadlines/theorem-9
      - file: notebooks/deadlines/theorem-10
  - caption: Load balancing
    chapters:
      - file: book/balancing
      - file: notebooks/balancing/model
      - file: book/playgrounds/balancing
      - file: notebooks/balancing/random-walks
      - file: notebooks/balancing/theorem-3
      - file: notebooks/balancing/theorem-6
      - file: notebooks/balancing/theorem-7
      - file: notebooks/balancing/lower-bound
      - file: notebooks/balancing/theorem-11
      - file: notebooks/balancing/lemma-10
      - file: notebooks/balancing/avalanche
      - file: notebooks/balancing/two-weights
      - file: notebooks/balancing/longer-avalanche
      - file: notebooks/balancing/theorem-12
      - file: notebooks/balancing/source-and-hole
      - file: notebooks/balancing/any-weights
      - file: notebooks/balancing/section-2
      - file: notebooks/balancing/experiments
      - file: notebooks/balancing/open-questions
      - file: notebooks/balancing/slowest-start
      - file: notebooks/balancing/mixed-protocol
  - caption: MapReduce
    chapters:
      - file: book/mapreduce
      - file: notebooks/mapreduce/model
      - file: book/playgrounds/mapreduce
      - file: notebooks/mapreduce/theorem-1
      - file: notebooks/mapreduce/theorem-2
      - file: notebooks/mapreduce/theorem-3
      - file: notebooks/mapreduce/theorem-4
      - file: notebooks/mapreduce/theorem-5
      - file: notebooks/mapreduce/theorem-5-cycle
      - file: notebooks/mapreduce/theorem-5-repaired
      - file: notebooks/mapreduce/theorem-5-giant
      - file: notebooks/mapreduce/theorem-5-poisson
      - file: notebooks/mapreduce/experiments
  - caption: What we found
    chapters:
      - file: book/closing
      - file: book/limits
      - file: book/verdicts
      - file: book/errata
      - file: book/notes/index
        sections:
          - file: book/notes/mapreduce-theorem-5
          - file: book/notes/balancing-theorem-11
          - file: book/notes/balancing-theorem-12
  - caption: Using the book
    chapters:
      - file: notebooks/guides/own-data
      - file: notebooks/guides/own-policy
      - file: book/teaching
  - caption: Manual
    chapters:
      - file: book/manual/building
      - file: book/manual/compare
      - file: book/manual/homework
      - file: book/manual/long-runs
      - file: book/manual/speed
      - file: book/manual/publishing
      - file: book/manual/writing
      - file: book/api/index
        sections:
          - file: book/api/rewards
          - file: book/api/deadlines
          - file: book/api/balancing
          - file: book/api/mapreduce
          - file: book/api/own
          - file: book/api/shared
      - file: book/references
