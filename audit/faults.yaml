# Each fault replaces `old` by `new` in a file of lib/schedbook, and names the page that must object.

- name: rewards-slotted-index-without-chance
  file: rewards/slotted.py
  old: "return -reward * chance * discount ** (age + 1)"
  new: "return -reward * discount ** (age + 1)"
  notebook: rewards/lemmas.ipynb
- name: rewards-sharing-formula
  file: rewards/batch.py
  old: "/ (sum(speed) + decays[job])"
  new: "/ (rates[job] + decays[job])"
  notebook: rewards/lemmas.ipynb
- name: rewards-index-without-rate
  file: rewards/policies.py
  old: "key = -np.log(reward * rate)"
  new: "key = -np.log(reward)"
  notebook: rewards/theorem-3-6.ipynb
- name: rewards-greedy-never-preempts
  file: rewards/simulation.py
  old: 'preemptive = preemptive and policy != "fifo"'
  new: 'preemptive = preemptive and policy == "lifo_pr"'
  notebook: rewards/theorem-3-6.ipynb
- name: rewards-variance-formula
  file: rewards/formulas.py
  old: "second / idle**3"
  new: "second / idle**2"
  notebook: rewards/experiments.ipynb
- name: rewards-preempted-job-restarts
  file: rewards/kernels.py
  old: "remaining[top] = now - until"
  new: "remaining[top] = size[jobs[top]]"
  notebook: rewards/overload.ipynb
- name: balancing-overtakes-a-refused-task
  file: balancing/resource_kernel.py
  old: "if weight <= room[r] and not (unequal and refused_in[r] == now):"
  new: "if weight <= room[r]:"
  notebook: balancing/theorem-3.ipynb
- name: balancing-rounds-counted-twice
  file: balancing/resource_kernel.py
  old: "now += 1"
  new: "now += 2"
  notebook: balancing/theorem-7.ipynb
- name: balancing-last-node-never-chosen
  file: balancing/moves.py
  old: "place[task] = choice + (choice >= node)"
  new: "place[task] = choice"
  notebook: balancing/theorem-6.ipynb
- name: balancing-surplus-not-scaled
  file: balancing/user_kernel.py
  old: "psi = (state[r, SURPLUS] + heaviest - 1) // heaviest"
  new: "psi = state[r, SURPLUS]"
  notebook: balancing/theorem-11.ipynb
- name: balancing-half-the-rate
  file: balancing/user_kernel.py
  old: "alpha * psi / state[r, TASKS]"
  new: "alpha * psi / (2 * state[r, TASKS])"
  notebook: balancing/theorem-12.ipynb
- name: balancing-gap-ignores-negative-eigenvalues
  file: balancing/walks.py
  old: "np.abs(linalg.eigvalsh(matrix)[:-1])"
  new: "(linalg.eigvalsh(matrix)[:-1])"
  notebook: balancing/random-walks.ipynb
- name: mapreduce-srpt-reversed
  file: mapreduce/contest.py
  old: "key = map_left + reduce_left"
  new: "key = -map_left - reduce_left"
  notebook: mapreduce/theorem-1.ipynb
- name: mapreduce-lrpt-reversed
  file: mapreduce/contest.py
  old: "key = -(map_left + reduce_left)"
  new: "key = map_left + reduce_left"
  notebook: mapreduce/theorem-2.ipynb
- name: mapreduce-slot-off-by-one
  file: mapreduce/kernels.py
  old: "max(finish[job], slot + longest - 1)"
  new: "max(finish[job], slot + longest)"
  notebook: mapreduce/theorem-3.ipynb
- name: mapreduce-machines-not-used-up
  file: mapreduce/kernels.py
  old: "free -= got"
  new: "free -= 0"
  notebook: mapreduce/theorem-3.ipynb
- name: mapreduce-wrong-arrival-rate
  file: mapreduce/workloads.py
  old: "/ sum(self.means)"
  new: "/ self.means[0]"
  notebook: mapreduce/theorem-1.ipynb
- name: mapreduce-exponent-ignores-counts
  file: mapreduce/overflow.py
  old: "poisson=workload.counts == \"poisson\")"
  new: "poisson=False)"
  notebook: mapreduce/theorem-5.ipynb
- name: deadlines-slot-off-by-one
  file: deadlines/slots.py
  old: "customer[1] >= slot + self.lag]"
  new: "customer[1] >= slot]"
  notebook: deadlines/theorem-10.ipynb
- name: deadlines-no-start-at-the-deadline
  file: deadlines/kernels.py
  old: "return now >= extinction if aborts else now > extinction"
  new: "return now >= extinction"
  notebook: deadlines/theorem-2.ipynb
- name: deadlines-never-preempts
  file: deadlines/kernels.py
  old: "(-keys[0], -queue[0]) > worst[0]"
  new: "False"
  notebook: deadlines/theorem-9.ipynb
- name: deadlines-vacations-ignored
  file: deadlines/vacations.py
  old: "return times, servers - away"
  new: "return times, servers + 0 * away"
  notebook: deadlines/theorem-6.ipynb
- name: deadlines-ste-by-relative-deadline
  file: deadlines/policies.py
  old: "return arrival + deadline"
  new: "return deadline"
  notebook: deadlines/theorem-3.ipynb
- name: deadlines-erlang-a-formula
  file: deadlines/formulas.py
  old: "at_risk = present - busy if system == \"start\" else present"
  new: "at_risk = present"
  notebook: deadlines/theorem-2.ipynb
