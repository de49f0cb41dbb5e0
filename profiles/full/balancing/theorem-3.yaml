complete_sizes: [32, 64, 128, 256, 512, 2048]
barbell_sizes: [16, 24, 40, 64, 128]
