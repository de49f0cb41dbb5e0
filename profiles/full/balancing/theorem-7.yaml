random_paths: 1000
