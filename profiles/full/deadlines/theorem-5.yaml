most_customers: 7
in_fractions: false
paths: 2000
replications: 30
packets_per_run: 200000
