replications: 60
random_paths: 3000
