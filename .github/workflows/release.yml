# Builds the bundle for each platform when a version is tagged, and attaches the archives to that tag's release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old Ubuntu, since a bundle needs at least the glibc that it was built with.
          - { runner: ubuntu-22.04, system: linux, program: warpgarden-cli }
          - { runner: windows-latest, system: windows, program: warpgarden-cli.exe }
          - { runner: macos-latest, system: macos, program: Warpgarden.app/Contents/MacOS/warpgarden-cli }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python scripts/package
      - name: Check that the bundle starts, with its core compiled
        env:
          PROGRAM: ${{ matrix.program }}
        run: |
          cd dist/*/
          "./$PROGRAM" --version | grep --fixed-strings '(compiled)'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - name: Attach the archives to the release
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" archives/* --clobber
