# A change to a campaign or a template can break a sheet that did not change, so the whole project is checked.
- id: besmc-check
  name: besmc check
  description: Check every character sheet against its rules and campaign.
  entry: besmc check .
  language: python
  files: (?i)\.besm$
  pass_filenames: false

- id: besmc-fmt
  name: besmc fmt
  description: Tidy the sheets that changed.
  entry: besmc fmt
  language: python
  files: (?i)\.besm$
