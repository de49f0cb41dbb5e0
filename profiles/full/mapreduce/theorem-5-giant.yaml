giant_machines: [50, 100]
