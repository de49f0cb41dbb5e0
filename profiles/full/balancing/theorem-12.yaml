sizes: [8, 16, 32, 64, 128]
avalanche_sizes: [50, 200, 800, 3200]
