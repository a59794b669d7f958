# README.md says what each port carries.
apiVersion: 1
name: research-generator
namespace: deep-inquire
description: "Thinks through the evidence in stages, and writes the checked and cited report"
runtime: python
entrypoint: research-generator
inputs:
  brief: {required: false}
  evidence: {required: false}
  cancel: {required: false}
outputs:
  chunks: {}
  deep_search_result: {}
