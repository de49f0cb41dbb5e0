draws: 7
