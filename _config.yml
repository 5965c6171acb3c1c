# Build with `stylelib book`: it executes a copy of each notebook with papermill, and Jupyter Book
# only renders the results.
title: The Synchrony–Stability Frontier
author: the stylelib maintainers
only_build_toc_files: true
exclude_patterns: [".*"]
bibtex_bibfiles: [book/references.bib]

execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: false
  use_multitoc_numbering: false
  extra_footer: >-
    An independent companion to <i>Navigating the Synchrony–Stability Frontier in Adaptive
    Chatbots</i> (Brandt, 2025), built with stylelib.

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's usual list, less sphinx_thebe, whose script fails on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
      - stylelib.publishing.extension
    language: en
    # Left on, it would turn `--bot` into a dash, and alter the quotation marks in a user's text.
    smartquotes: false
    project: stylelib
    bibtex_reference_style: author_year_round
    bibtex_default_style: plain
    myst_heading_anchors: 3
    myst_dmath_double_inline: true
    nb_render_markdown_format: myst
    nb_merge_streams: true
    toc_object_entries_show_parents: hide
    # Docstrings mark code as Markdown does.
    default_role: literal
    autodoc_default_options: {members: true, undoc-members: true, inherited-members: "tuple, BaseException", member-order: bysource}
    # Signatures get their types from our extension, as the source spells them.
    autodoc_typehints: none
    napoleon_attr_annotations: false
    napoleon_use_ivar: true
    python_maximum_signature_line_length: 70
    # Signatures name types that have no entry here, such as NumPy's.
    nitpick_ignore_regex: [["py:(class|obj)", ".*"]]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
