# README.md says what each port carries.
apiVersion: 1
name: research-planner
namespace: deep-inquire
description: "Plans the research, leads the workers round by round, and stores each run"
runtime: python
entrypoint: research-planner
inputs:
  user_query: {required: false}
  command: {required: false}
  cancel: {required: false}
  evidence: {required: false}
  wanted: {required: false}
  unwanted: {required: false}
  figures: {required: false}
  chunks: {required: false}
outputs:
  events: {}
  deep_search_result: {}
  queries: {}
  documents: {}
  requests: {}
  brief: {}
  cancel: {}
