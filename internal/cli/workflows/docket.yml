name: docket

on:
  issues:
    types: [opened, edited]
  issue_comment:
    types: [created]

permissions: {}

jobs:
  triage:
    # Skipped here, docket's own comment cannot cancel a run that waits its turn.
    if: >-
      !github.event.issue.pull_request &&
      github.event.comment.user.login != (vars.SUPPORTBOT_USERNAME || 'github-actions[bot]')
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      issues: write
    concurrency:
      group: docket-${{ github.event.issue.number }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # files are ranked by their history, and fixes are dated by tags
          filter: blob:none # which needs no old contents
      - uses: docket/docket@main # or the path of a submodule or a copy: ./tools/docket
        env:
          # docket only says what it would do until this is "true".
          SUPPORTBOT_WRITE_MODE: ${{ vars.SUPPORTBOT_WRITE_MODE || 'false' }}
          SUPPORTBOT_DRY_RUN: ${{ vars.SUPPORTBOT_DRY_RUN }}
          SUPPORTBOT_SPEC_DIR: ${{ vars.SUPPORTBOT_SPEC_DIR }}
          SUPPORTBOT_USERNAME: ${{ vars.SUPPORTBOT_USERNAME }}
          # With no key and no address, docket works from rules alone.
          # The second names are Support Concierge's. API_KEY alone could be any service's key.
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY || (vars.PRIMARY_MODEL && !vars.OPENAI_BASE_URL && secrets.API_KEY) || '' }}
          OPENAI_BASE_URL: ${{ vars.OPENAI_BASE_URL }}
          OPENAI_MODEL: ${{ vars.OPENAI_MODEL || vars.PRIMARY_MODEL }}
          OPENAI_CRITIQUE_MODEL: ${{ vars.OPENAI_CRITIQUE_MODEL || vars.SECONDARY_MODEL }}
