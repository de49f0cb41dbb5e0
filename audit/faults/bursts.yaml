- name: mapreduce-chain-forgets-waiting-maps
  file: mapreduce/proofs/locking.py
  old: "[: len(unserved)] += unserved"
  new: "[0] += unserved.sum()"
  notebook: mapreduce/theorem-5.ipynb
- name: mapreduce-cycle-costs-too-little
  file: mapreduce/proofs/locking.py
  old: "(4 * usual)"
  new: "(8 * usual)"
  notebook: mapreduce/theorem-5.ipynb
- name: mapreduce-srpt-is-fifo
  file: mapreduce/_kernels/crowded_slot.py
  old: "job.key = job.work_left"
  new: "job.key = 0.0"
  notebook: mapreduce/theorem-5-giant.ipynb
- name: mapreduce-opposite-ranks-made-equal
  file: mapreduce/workloads.py
  old: "else 1 - rank"
  new: "else rank"
  notebook: mapreduce/experiments.ipynb
