ladder_windows: [10, 30, 100, 1000, 10000]
ladder_loads: [10, 100, 1000, 10000, 100000]
