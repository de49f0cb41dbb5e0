- name: avalanches-chain-favours-heavy-tasks
  file: balancing/proofs/avalanches.py
  old: "heavy = 16 + (loads - 16) % _LIGHT"
  new: "heavy = 26 + (loads - 16) % _LIGHT"
  notebook: balancing/theorem-11.ipynb
- name: avalanches-second-departure-forgotten
  file: balancing/proofs/avalanches.py
  old: "later = mean_departures(light - i, heavy - j, alpha)"
  new: "later = 0, 0"
  notebook: balancing/two-weights.ipynb
- name: avalanches-odd-loads-overcounted
  file: balancing/proofs/avalanches.py
  old: "odd += 1"
  new: "odd += 3"
  notebook: balancing/theorem-12.ipynb
- name: avalanches-hole-too-shallow
  file: balancing/proofs/avalanches.py
  old: "full[n + surplus :]"
  new: "full[n + surplus - 1 :]"
  notebook: balancing/theorem-12.ipynb
