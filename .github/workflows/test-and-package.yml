name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # Packages are unsigned until there is a certificate.
      CSC_IDENTITY_AUTO_DISCOVERY: 'false'
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Prepare Linux for Electron
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qqy xvfb xauth libgtk-3-0t64 libnss3 libasound2t64 libgbm1 postgresql
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Name the runner's Chrome for the window's tests
        shell: bash
        run: |
          case "$RUNNER_OS" in
            Linux) chrome=/usr/bin/google-chrome ;;
            macOS) chrome='/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' ;;
            *) chrome='C:/Program Files/Google/Chrome/Application/chrome.exe' ;;
          esac
          echo "ARTKILN_CHROMIUM=$chrome" >> "$GITHUB_ENV"
      - name: Name PostgreSQL for the tests of teams
        if: runner.os != 'Linux'
        shell: bash
        run: |
          if [ "$RUNNER_OS" = macOS ]; then brew install postgresql@17; PGBIN="$(brew --prefix postgresql@17)/bin"; fi
          echo "ARTKILN_POSTGRES_BIN=$PGBIN" >> "$GITHUB_ENV"
      - run: npm run check
      - run: npm test
      - if: runner.os == 'Linux'
        run: npm run test:package
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: artkiln-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/packages/*.AppImage
            dist/packages/*.dmg
            dist/packages/*.exe
