giant_machines: [50, 100, 150]
