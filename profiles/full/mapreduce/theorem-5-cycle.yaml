replications: 40
paths: 1000
