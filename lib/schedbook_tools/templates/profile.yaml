customers: 20000
