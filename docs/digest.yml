# Copy to .github/workflows/digest.yml. bibscout's docs/digest.md has the steps.
name: digest

on:
  schedule:
    - cron: "17 6 * * *" # UTC
  workflow_dispatch:

env:
  LIBRARY: library.bib # in a private repository; or "zotero:", with the secret BIBSCOUT_ZOTERO_KEY
  CATALOG: icml-2026 arxiv:cs.LG+stat.ML # sources, with spaces between them
  PAGES: "false" # "true" publishes a page and a feed, which anyone can read
  PACKAGE: . # in a copy of bibscout. Elsewhere, git+https://… with the address that you cloned

concurrency: digest

jobs:
  digest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pages: read
    outputs:
      site: ${{ steps.upload.outcome }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }} # the newest commit, so that a re-run repeats nothing
      - name: Check that the library is private
        env:
          IS_PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$IS_PRIVATE" != true ] && { [ -e "$LIBRARY" ] || [ -e library.bib ]; }; then
            echo "::error::Anyone can read your library in this public repository. Delete the repository, and use a private one or zotero: instead."
            exit 1
          fi
      - name: Check that what is sent can be recorded
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --quiet --allow-empty --message "Start an edition"
          git push --quiet
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install bibscout
        run: pip install --quiet "$PACKAGE"
      - name: Keep the sources' downloads, so that a conference is fetched once a week
        uses: actions/cache@v4
        with:
          path: |
            ~/.local/share/bibscout/cache/*/downloads
            ~/.local/share/bibscout/cache/*/given
          key: sources-${{ github.run_id }}
          restore-keys: sources-
      - id: pages
        if: env.PAGES == 'true'
        uses: actions/configure-pages@v6
      - name: Add an edition
        id: edition
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          BIBSCOUT_NOTIFY: ${{ secrets.BIBSCOUT_NOTIFY }}
          BIBSCOUT_ZOTERO_KEY: ${{ secrets.BIBSCOUT_ZOTERO_KEY }}
        run: |
          read -ra sources <<<"$CATALOG"
          bibscout digest "$LIBRARY" --site site --site-url "$SITE_URL" "${sources[@]/#/--catalog=}"
      - name: Commit what was sent
        if: always() && steps.edition.outcome != 'skipped' && hashFiles('site/sent.json') != ''
        run: |
          git add --force site/sent.json
          git diff --cached --quiet || git commit --quiet --message "Add an edition"
          for pause in 0 10 60 300; do
            sleep "$pause"
            git pull --quiet --rebase && git push --quiet && exit
          done
          exit 1
      - id: upload
        if: ${{ !cancelled() && env.PAGES == 'true' && hashFiles('site/index.html') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: digest
    if: ${{ !cancelled() && needs.digest.outputs.site == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
