# README.md says what each port carries.
apiVersion: 1
name: deep-search
namespace: deep-inquire
description: "The whole of Deep Inquire as one agent"
runtime: python
entrypoint: deep-search
inputs:
  user_query: {required: false}
  cancel: {required: false}
outputs:
  deep_search_result: {}
