pairs_per_run: 2000000
