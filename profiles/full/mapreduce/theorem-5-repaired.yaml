largest_proved: 12000
largest_long: 6000
