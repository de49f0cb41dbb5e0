replications: 40
paths: 2000
largest_proved: 12000
largest_long: 6000
