# README.md says what each port carries.
apiVersion: 1
name: gateway
namespace: deep-inquire
description: "Serves the web page, the HTTP API, the OpenAI-compatible endpoint and MCP"
runtime: python
entrypoint: research-gateway
inputs:
  events: {required: false}
outputs:
  user_query: {}
  command: {}
  cancel: {}
