name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Keep executed notebooks between runs
        uses: actions/cache@v5
        with:
          path: _build/executed
          key: runs-${{ hashFiles('lib/**/*.py', 'requirements.txt') }}-${{ github.sha }}
          restore-keys: runs-${{ hashFiles('lib/**/*.py', 'requirements.txt') }}-
      - name: Look up the site's address
        run: |
          site=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .html_url)
          [[ $site == http*://* ]] || exit 1
          echo "SCHEDBOOK_SITE=$site" >>"$GITHUB_ENV"
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Build, telling the downloads where the site and the library are
        run: make book PROFILE=full
        env:
          SCHEDBOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
          SCHEDBOOK_LAUNCH_BRANCH: published-notebooks
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: _build/html/_sources/notebooks
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  downloads:
    needs: deploy
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: downloads
          path: notebooks
      - name: Put the downloads on a branch, from which Colab and Binder open them
        run: |
          git add notebooks
          git -c user.name=schedbook -c user.email=schedbook@users.noreply.github.com \
            commit --quiet --message "Publish the notebooks"
          git push --force origin HEAD:refs/heads/published-notebooks
