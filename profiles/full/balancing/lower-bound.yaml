replications: 40
sizes: [12, 24, 48, 96]
