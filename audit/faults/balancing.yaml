- name: balancing-overtakes-a-refused-task
  file: balancing/_kernels/resource.py
  old: "if weight <= room[r] and not (unequal and refused_in[r] == now):"
  new: "if weight <= room[r]:"
  notebook: balancing/theorem-3.ipynb
- name: balancing-rounds-counted-twice
  file: balancing/_kernels/resource.py
  old: "now += 1"
  new: "now += 2"
  notebook: balancing/theorem-7.ipynb
- name: balancing-last-node-never-chosen
  file: balancing/_kernels/moves.py
  old: "place[task] = choice + (choice >= node)"
  new: "place[task] = choice"
  notebook: balancing/theorem-6.ipynb
- name: balancing-surplus-not-scaled
  file: balancing/_kernels/user.py
  old: 'psi = (stack["surplus"] + heaviest - 1) // heaviest'
  new: 'psi = stack["surplus"]'
  notebook: balancing/theorem-11.ipynb
- name: balancing-half-the-rate
  file: balancing/_kernels/user.py
  old: 'alpha * psi / stack["tasks"]'
  new: 'alpha * psi / (2 * stack["tasks"])'
  notebook: balancing/theorem-12.ipynb
- name: balancing-gap-ignores-negative-eigenvalues
  file: balancing/walks.py
  old: "np.abs(rates[:-1])"
  new: "(rates[:-1])"
  notebook: balancing/random-walks.ipynb
- name: balancing-search-forgets-the-other-tasks
  file: balancing/proofs/searches.py
  old: "-np.expm1(tasks * np.log1p(-one))"
  new: "-np.expm1(np.log1p(-one))"
  notebook: balancing/theorem-6.ipynb
- name: balancing-bridge-twice-as-wide
  file: balancing/proofs/searches.py
  old: "[clique - 1, degree - clique]"
  new: "[clique - 1, degree - clique - 1]"
  notebook: balancing/lower-bound.ipynb
