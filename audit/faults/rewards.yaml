- name: rewards-slotted-index-without-chance
  file: rewards/plain.py
  old: "math.log(reward * rate)"
  new: "math.log(reward)"
  notebook: rewards/lemmas.ipynb
- name: rewards-sharing-formula
  file: rewards/batch.py
  old: "/ (sum(speed) + decays[job])"
  new: "/ (rates[job] + decays[job])"
  notebook: rewards/lemma-3-3.ipynb
- name: rewards-index-without-rate
  file: rewards/_kernels/priority.py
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
  file: rewards/_kernels/priority.py
  old: "remaining[top] = now - until"
  new: "remaining[top] = size[jobs[top]]"
  notebook: rewards/overload.ipynb
- name: rewards-dawdler-neglects-too-many
  file: rewards/proofs/dawdling.py
  old: "np.maximum.accumulate(arrival * opens) + early"
  new: "np.maximum.accumulate(arrival * opens) + early + waits"
  notebook: rewards/lemmas-3-1-and-3-2.ipynb
- name: rewards-layers-without-heights
  file: rewards/proofs/deficits.py
  old: "heights = weights - [*weights[1:], 0]"
  new: "heights = weights"
  notebook: rewards/theorem-3-6.ipynb
