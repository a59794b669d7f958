# README.md says what each port carries.
apiVersion: 1
name: finance-tools
namespace: deep-inquire
description: "Answers numerical questions from filings and market data, and does the arithmetic"
runtime: python
entrypoint: finance-tools
inputs:
  requests: {required: false}
  cancel: {required: false}
outputs:
  figures: {}
  finance_result: {}
