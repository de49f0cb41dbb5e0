# At load 2, Figure 5 then serves 300 runs of 360,000 jobs: over 10^8 in all.
replications: 300
short_replications: 10000
