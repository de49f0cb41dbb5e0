replications: 800
paths: 10000
