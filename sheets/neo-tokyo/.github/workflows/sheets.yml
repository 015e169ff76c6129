name: Sheets

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Put here the GitHub repository that you have besmc from.
      - uses: OWNER/besmc@main
        with:
          campaign: campaign.besm
          strict: true
      - uses: actions/upload-artifact@v7
        with:
          name: sheets
          path: output
