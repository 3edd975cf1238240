name: docket
description: Label an issue, point to its duplicate, and ask for what blocks the work.

inputs:
  command:
    description: '"bot" handles the event. "sync" fills the cache that "bot" restores, and sends any reminders.'
    default: bot
  token:
    description: The token that reads the repository and posts.
    default: ${{ github.token }}

# No text from the event passes through a shell: docket reads the payload's file itself.
runs:
  using: composite
  steps:
    - name: Identify this build
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        COMMAND: ${{ inputs.command }}
      run: |
        [[ $COMMAND == bot || $COMMAND == sync ]] || { echo 'command must be "bot" or "sync"' >&2; exit 1; }
        hash=$(find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object --no-filters | git hash-object --stdin)
        echo "key=docket-bin-$RUNNER_OS-$RUNNER_ARCH-$hash" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: binary
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/docket/bin
        key: ${{ steps.source.outputs.key }}

    - name: Restore the mirror
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/docket/cache
        key: docket-mirror-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: docket-mirror-

    - name: Install Go
      if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/setup-go@v7
      with:
        go-version: 1.26.x
        check-latest: true
        cache: false

    - name: Build
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
        GOTOOLCHAIN: auto
      run: go build -buildvcs=false -trimpath -ldflags='-s -w' -o "$RUNNER_TEMP/docket/bin/" .

    # Before the sync, which may fail: without this, every event would compile docket.
    - name: Save the binary
      if: inputs.command == 'sync' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/docket/bin
        key: ${{ steps.source.outputs.key }}

    # It stops by itself, because a job that times out cannot count on its later steps.
    - name: Sync
      id: sync
      if: inputs.command == 'sync'
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        DOCKET_HOME: ${{ runner.temp }}/docket
      run: '"$DOCKET_HOME/bin/docket" sync --redact --max-time 20m'

    - name: Save the redacted mirror, however far it came
      if: always() && inputs.command == 'sync' && steps.sync.outcome != 'skipped'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/docket/cache
        key: docket-mirror-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Answer the issue, or send reminders
      if: inputs.command == 'bot' || !github.event.issue
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        DOCKET_HOME: ${{ runner.temp }}/docket
      run: '"$DOCKET_HOME/bin/docket" bot'
