# README.md says what each port carries.
apiVersion: 1
name: serper-search
namespace: deep-inquire
description: "Turns a question into queries, and asks Serper or the other configured search engines"
runtime: python
entrypoint: serper-search
inputs:
  queries: {required: false}
  cancel: {required: false}
outputs:
  hits: {}
  search_result: {}
