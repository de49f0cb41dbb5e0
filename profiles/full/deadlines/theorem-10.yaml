most_customers: 7
in_fractions: false
paths: 2000
replications: 30
customers_per_run: 300000
