name: Test

on:
  pull_request:
  # Pages runs it for each push to main.
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          # The oldest that the package supports.
          node-version: 20
          cache: npm
      - name: Keep the tools that set-up builds
        uses: actions/cache@v6
        with:
          path: ~/.cache/misfit
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/setup.js') }}
          restore-keys: tools-${{ runner.os }}-
      - run: npm test
      - run: npm run lint
      - name: Keep the page that was tested, for Pages
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site
