# Runs the plays on the fakes' images when a comment on a pull request asks. See docs/guides/pull-requests.md.
name: e2e
# The gate checks who asks, and a fork's code waits for an approval.
on: # zizmor: ignore[dangerous-triggers]
  issue_comment:
    types: [created, edited]
  workflow_dispatch:
    inputs:
      filter:
        description: The plays to run; all if empty
      pr:
        description: A pull request's number; the chosen branch if empty
permissions: {}

jobs:
  gate:
    name: gate
    # This only saves a runner for other comments. The action decides.
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request &&
      (contains(github.event.comment.body, 'run-tests-e2e') || startsWith(github.event.comment.body, '<!-- smoke-pr ')))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: &one-writer-of-the-comment
      group: e2e-comment-${{ github.event.issue.number || inputs.pr }}
      queue: max
    permissions:
      actions: read # to see whether fork-pr has reviewers
      contents: read
      pull-requests: write # to comment and react
    outputs:
      request: ${{ steps.gate.outputs.request }}
      commit: ${{ steps.gate.outputs.commit }}
      approval: ${{ steps.gate.outputs.approval }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: gate
        uses: ./action
        with:
          step: gate

  approve:
    name: approve ${{ needs.gate.outputs.commit }}
    needs: gate
    if: needs.gate.outputs.request != ''
    runs-on: ubuntu-latest
    timeout-minutes: 5
    environment: ${{ needs.gate.outputs.approval }}
    steps:
      - run: "true"

  plays:
    name: plays
    needs: [gate, approve]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency:
      group: e2e-plays
      queue: max
    environment: e2e
    permissions:
      contents: read
    outputs:
      outcome: ${{ steps.run.outputs.outcome }}
      report-url: ${{ steps.publish.outputs.report-url }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./action
        with:
          step: build
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.gate.outputs.commit }}
          path: tested
          persist-credentials: false
      - name: Build the images
        run: tested/scripts/images.sh
      - id: run
        uses: ./action
        with:
          step: run
          request: ${{ needs.gate.outputs.request }}
          arguments: --target docker --server-image fake-junimo/server --client-image fake-junimo/test-client
      - id: publish
        if: ${{ !cancelled() }}
        continue-on-error: true
        uses: ./action
        with:
          step: publish
          folder: ${{ steps.run.outputs.folder }}
        env:
          S3_ENDPOINT: ${{ secrets.S3_ENDPOINT }}
          S3_BUCKET: ${{ vars.S3_BUCKET }}
          S3_PUBLIC_URL: ${{ vars.S3_PUBLIC_URL }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      - if: always() && steps.run.outputs.folder != ''
        continue-on-error: true
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: report-${{ github.run_attempt }}
          path: ${{ steps.run.outputs.folder }}

  report:
    name: report
    needs: [gate, plays]
    if: always() && needs.gate.outputs.request != ''
    runs-on: ubuntu-latest
    timeout-minutes: 20
    concurrency: *one-writer-of-the-comment
    permissions:
      contents: read
      pull-requests: write # to comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./action
        with:
          step: report
          request: ${{ needs.gate.outputs.request }}
          result: ${{ needs.plays.result }}
          outcome: ${{ needs.plays.outputs.outcome }}
          report-url: ${{ needs.plays.outputs.report-url }}
