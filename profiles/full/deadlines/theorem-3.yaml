most_customers: 7
in_fractions: false
paths: 2000
