barbell_sizes: [6, 14, 32, 80, 200]
