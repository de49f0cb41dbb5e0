avalanche_sizes: [1000, 10000, 100000, 1000000]
