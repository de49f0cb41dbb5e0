simulated_loads: [0.2, 0.4, 0.6, 0.8, 0.9]
paths: 200
