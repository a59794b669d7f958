# README.md says what each port carries.
apiVersion: 1
name: article-processor
namespace: deep-inquire
description: "Ranks hits, reads their pages and the user's documents, and picks the best passages"
runtime: python
entrypoint: article-processor
inputs:
  hits: {required: false}
  documents: {required: false}
  cancel: {required: false}
outputs:
  evidence: {}
  processor_result: {}
  wanted: {}
  cancel: {}
