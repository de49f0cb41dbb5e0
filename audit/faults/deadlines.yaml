- name: deadlines-slot-off-by-one
  file: deadlines/optimum.py
  old: "customer[1] >= slot + self.lag]"
  new: "customer[1] >= slot]"
  notebook: deadlines/theorem-10.ipynb
- name: deadlines-no-start-at-the-deadline
  file: deadlines/_kernels/loops.py
  old: "return now >= extinction if aborts else now > extinction"
  new: "return now >= extinction"
  notebook: deadlines/model.ipynb
- name: deadlines-plain-no-start-at-the-deadline
  file: deadlines/plain.py
  old: "# 2. Fill the free servers."
  new: "waiting = expire(waiting, now)"
  notebook: deadlines/model.ipynb
- name: deadlines-never-preempts
  file: deadlines/_kernels/loops.py
  old: "(-keys[0], -queue[0]) > worst[0]"
  new: "False"
  notebook: deadlines/theorem-9.ipynb
- name: deadlines-vacations-ignored
  file: deadlines/vacations.py
  old: "return times, servers - away"
  new: "return times, servers + 0 * away"
  notebook: deadlines/theorem-6.ipynb
- name: deadlines-ste-by-relative-deadline
  file: deadlines/plain.py
  old: '"extinction": customer.extinction,'
  new: '"extinction": customer.deadline,'
  notebook: deadlines/theorem-3.ipynb
- name: deadlines-erlang-a-formula
  file: deadlines/formulas.py
  old: "at_risk = present - busy if system == \"start\" else present"
  new: "at_risk = present"
  notebook: deadlines/theorem-2.ipynb
- name: deadlines-lcfs-wrong-sign
  file: deadlines/plain.py
  old: "    return -position\n"
  new: "    return position\n"
  notebook: deadlines/theorem-2.ipynb
- name: deadlines-fast-keys-wrong-sign
  file: deadlines/facility.py
  old: "np.arange(float(len(extinction))) if by_position"
  new: "-np.arange(float(len(extinction))) if by_position"
  notebook: deadlines/model.ipynb
- name: deadlines-adaptive-lifo-never-turns
  file: deadlines/_kernels/loops.py
  old: "if tail - head > threshold:"
  new: "if tail - head > len(arrival):"
  notebook: deadlines/model.ipynb
- name: deadlines-lists-run-together
  file: deadlines/proofs/horizons.py
  old: "arrival + pause * ("
  new: "arrival + 0 * ("
  notebook: deadlines/model.ipynb
- name: deadlines-emulator-never-catches-up
  file: deadlines/proofs/emulators.py
  old: "return max(theirs + starting - ours, 0)"
  new: "return min(max(theirs + starting - ours, 0), starting)"
  notebook: deadlines/theorem-8.ipynb
- name: deadlines-last-spell-forgotten
  file: deadlines/proofs/trials.py
  old: "    return given\n"
  new: "    return {e: (time * done, done) for e, (time, done) in given.items()}\n"
  notebook: deadlines/theorem-4.ipynb
