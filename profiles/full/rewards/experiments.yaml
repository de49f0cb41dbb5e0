replications: 100
simulated_loads: [0.2, 0.4, 0.6, 0.8, 0.9]
cycles_per_run: 40000
paths: 200
jobs_per_path: 5000
