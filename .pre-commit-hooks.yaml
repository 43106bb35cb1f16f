- id: turnto-check
  name: turnto check
  description: Refuse a commit that breaks a gamebook. Name the book in args.
  entry: turnto check
  language: python
  # A book may span several files, and its answers and kits bear on it too.
  pass_filenames: false
  always_run: true
