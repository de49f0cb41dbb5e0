random_paths: 5000
