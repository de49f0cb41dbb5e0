paths: 10000
replications: 60
probe_replications: 4000
slots_per_run: 40000
