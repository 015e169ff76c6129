name: besmc
description: Check Big Eyes, Small Mouth character sheets, show each problem on its line, and build the PDFs.

inputs:
  path:
    description: The file or folder to check.
    default: .
  campaign:
    description: The campaign file, if it is not the campaign.besm over the sheets.
    default: ""
  strict:
    description: Fail on warnings too (true or false).
    default: "false"
  build:
    description: Build the PDFs once the check has passed (true or false).
    default: "true"
  paper:
    description: letter or a4.
    default: letter
  output:
    description: The folder for the PDFs.
    default: output

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # Inputs reach the shell as variables, so none can be run as a command. -I keeps Python from
    # importing a file of the pull request in place of a library.
    - name: Install besmc
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/besmc"
        "$RUNNER_TEMP/besmc/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Check and build
      shell: bash
      env:
        SHEETS: ${{ inputs.path }}
        CAMPAIGN: ${{ inputs.campaign }}
        STRICT: ${{ inputs.strict }}
        BUILD: ${{ inputs.build }}
        PAPER: ${{ inputs.paper }}
        OUTPUT: ${{ inputs.output }}
      run: |
        besmc="$RUNNER_TEMP/besmc/bin/besmc"
        shared=()
        if [ -n "$CAMPAIGN" ]; then shared+=(--campaign "$CAMPAIGN"); fi
        checks=(--format github)
        if [ "$STRICT" = true ]; then checks+=(--strict); fi
        "$besmc" check "${checks[@]}" "${shared[@]}" -- "$SHEETS"
        if [ "$BUILD" = true ]; then
          # A line of a sheet that looks like a workflow command must not be obeyed.
          pause="besmc-$RANDOM$RANDOM$RANDOM"
          echo "::stop-commands::$pause"
          trap 'echo "::$pause::"' EXIT
          "$besmc" build --paper "$PAPER" --output "$OUTPUT" "${shared[@]}" -- "$SHEETS"
        fi
