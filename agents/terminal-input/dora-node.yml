# README.md says what each port carries.
apiVersion: 1
name: terminal-input
namespace: deep-inquire
description: "The prompt at which a person asks question after question"
runtime: python
entrypoint: deep-inquire-terminal
inputs:
  events: {required: false}
  chunks: {required: false}
  wanted: {required: false}
  unwanted: {required: false}
outputs:
  user_query: {}
  command: {}
  queries: {}
  documents: {}
  cancel: {}
