replications: 40
complete_sizes: [32, 64, 128, 256, 512, 1024]
barbell_sizes: [16, 32, 64, 128]
