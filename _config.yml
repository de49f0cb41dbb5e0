title: schedbook
author: The schedbook authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [.venv, _build, lab, lib, tests, benchmarks, audit]

# `schedbook build` executes the notebooks itself. These lines are for `jupyter-book build .`.
execute:
  execute_notebooks: force
  timeout: -1
  stderr_output: remove

# Set the address of the public repository here, and the Binder and Colab buttons appear.
repository:
  url: ""
  branch: main

launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: https://mybinder.org
  colab_url: https://colab.research.google.com

# Set the address of the published site here, and the links in downloaded notebooks lead to it.
html:
  baseurl: ""

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: schedbook.tex

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, smartquotes]

bibtex_bibfiles: [book/references.bib]

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx_proof
    - sphinx_exercise
    - sphinx-mathjax-offline
    - sphinxcontrib.rsvgconverter
    - schedbook_tools.site.extension
  config:
    html_static_path: [book/_static]
    html_css_files: [schedbook.css]
    html_js_files: [schedbook.js, search.js]
    html_show_search_summary: false # search.js shows excerpts, and fetches only those in view.
    html_theme_options:
      navbar_persistent: []
      collapse_navbar: true # Otherwise each page copies the contents of every other.
      max_navbar_depth: 2
    html_sidebars: # The library's source needs no contents beside it.
      _modules/**: [navbar-logo.html, search-button-field.html]
    html_context:
      default_mode: auto
    # Without npm, live examples load Python from Pyodide's own address. To choose another:
    # live_pyodide_url: https://example.org/pyodide/
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # "Figure" is kept for the papers' own figures.
    numfig_format:
      figure: Plot %s
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      extraclassoptions: oneside,openany
      figure_align: H
      fncychap: ""
      fvset: \fvset{fontsize=\footnotesize}
      sphinxsetup: hmargin=1.1in, verbatimborder=0pt, VerbatimColor={gray}{0.96}
      preamble: \setcounter{tocdepth}{0}\setmonofont{DejaVu Sans Mono}[Scale=0.85,HyphenChar=None]
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      maketitle: >-
        \begin{titlepage}\centering\vspace*{6cm}{\Huge\bfseries schedbook\par}\vspace{1cm}
        {\Large Four papers on scheduling, with every theorem derived and tested\par}\vspace{1cm}
        Decaying rewards, deadlines, load balancing and MapReduce\vfill The schedbook authors
        \end{titlepage}
      makeindex: ""
      printindex: ""
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    copybutton_exclude: .linenos, .gp, .go
    exercise_style: solution_follow_exercise
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    napoleon_use_param: false
    napoleon_attr_annotations: false
    proof_title_format: " %t"
    add_module_names: false
    default_role: literal
