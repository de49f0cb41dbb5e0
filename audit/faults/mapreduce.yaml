- name: mapreduce-srpt-reversed
  file: mapreduce/_kernels/crowded_slot.py
  old: "job.key = job.work_left"
  new: "job.key = -job.work_left"
  notebook: mapreduce/theorem-2.ipynb
- name: mapreduce-plain-srpt-reversed
  file: mapreduce/plain.py
  old: "return map_left + reduce_left"
  new: "return -map_left - reduce_left"
  notebook: mapreduce/theorem-1.ipynb
- name: mapreduce-lrpt-reversed
  file: mapreduce/_kernels/crowded_slot.py
  old: "job.key = -job.work_left"
  new: "job.key = job.work_left"
  notebook: mapreduce/theorem-2.ipynb
- name: mapreduce-slot-off-by-one
  file: mapreduce/_kernels/slot_loop.py
  old: "max(departure[number], end - 1)"
  new: "max(departure[number], end)"
  notebook: mapreduce/theorem-3.ipynb
- name: mapreduce-machines-not-used-up
  file: mapreduce/_kernels/slot_loop.py
  old: "free -= job.got"
  new: "free -= 0"
  notebook: mapreduce/theorem-3.ipynb
- name: mapreduce-wrong-arrival-rate
  file: mapreduce/workloads.py
  old: "/ sum(self.means)"
  new: "/ self.means[0]"
  notebook: mapreduce/theorem-1.ipynb
- name: mapreduce-exponent-ignores-counts
  file: mapreduce/formulas.py
  old: "not fixed, target=1)"
  new: "False, target=1)"
  notebook: mapreduce/theorem-5-repaired.ipynb
- name: mapreduce-countermonotone-made-comonotone
  file: mapreduce/workloads.py
  old: "else 1 - rank"
  new: "else rank"
  notebook: mapreduce/theorem-1.ipynb
- name: mapreduce-tasks-a-unit-too-long
  file: mapreduce/formulas.py
  old: "done=tasks * age)"
  new: "done=tasks * age - 1)"
  notebook: mapreduce/theorem-3.ipynb
- name: mapreduce-tilt-not-undone
  file: mapreduce/formulas.py
  old: " - tilt * units)"
  new: " - tilt * machines)"
  notebook: mapreduce/theorem-2.ipynb
