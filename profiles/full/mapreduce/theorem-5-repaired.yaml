largest_proved: 11000
largest_long: 5000
