# Started by hand, on main. It needs the secret NPM_TOKEN. If publishing fails part of the way, start it again:
# with no changesets left, it publishes only the packages that npm lacks.
name: Release

on: workflow_dispatch

concurrency: release

permissions:
  contents: read

jobs:
  check:
    if: github.ref == 'refs/heads/main'
    uses: ./.github/workflows/ci.yml

  release:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          registry-url: https://registry.npmjs.org
      - run: npm run setup
      - name: Turn the changesets into a version and a changelog entry
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          npm run release:version
          git diff --quiet || git commit --all --message "Release $(node -p 'require("./package.json").version')"
          git push
      - name: Publish the packages
        run: npm run release
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
      - run: git push --tags
