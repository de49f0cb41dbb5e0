paths: 10000
replications: 60
proportion_replications: 1000
slots_per_run: 50000
small_lists: 60
