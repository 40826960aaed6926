name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The .deb runs on systems as new as the one that built it, so that one is old.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        working-directory: installer
        run: |
          sudo "$(command -v python)" -B -c "import system_libraries; system_libraries.install_missing(for_tests=True, for_package=True)"
      - name: Install NSIS
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"

      - name: Build, smoke-test and package
        run: python installer/build.py

      - name: Install the .deb and smoke-test that
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          python installer/smoke_test.py /opt/foldstudio
      - name: Run the installer and smoke-test that
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist\*-setup.exe).FullName -ArgumentList /S -Wait
          python installer/smoke_test.py "$env:LOCALAPPDATA\Programs\Fold Studio"
      - name: Mount the disk image and smoke-test that
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          python installer/smoke_test.py "$RUNNER_TEMP/image/Fold Studio.app/Contents/MacOS"

      - uses: actions/upload-artifact@v4
        with:
          name: foldstudio-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error
