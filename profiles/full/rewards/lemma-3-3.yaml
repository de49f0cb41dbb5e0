pairs_per_run: 200000
