paths: 50000
replications: 100
jobs_per_run: 200000
