# GitHub switches off a workflow that has a schedule after 60 days with no
# activity in a public repository. In a file of its own, it leaves the bot running.
name: docket schedule

on:
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  # Runs that strangers set off may only read the cache, so this job fills it.
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      issues: write # for reminders, if the pack turns them on
    concurrency:
      group: docket-schedule
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0
          filter: blob:none
      - uses: docket/docket@main # the same as in docket.yml
        with:
          command: sync
        env:
          SUPPORTBOT_WRITE_MODE: ${{ vars.SUPPORTBOT_WRITE_MODE || 'false' }}
          SUPPORTBOT_DRY_RUN: ${{ vars.SUPPORTBOT_DRY_RUN }}
          SUPPORTBOT_SPEC_DIR: ${{ vars.SUPPORTBOT_SPEC_DIR }}
          SUPPORTBOT_USERNAME: ${{ vars.SUPPORTBOT_USERNAME }}
