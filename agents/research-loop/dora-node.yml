# README.md says what each port carries.
apiVersion: 1
name: research-loop
namespace: deep-inquire
description: "Turns schedules, events and curiosity into research, and says what changed"
runtime: python
entrypoint: research-loop
inputs:
  trigger: {required: false}
  events: {required: false}
outputs:
  completed: {}
  failed: {}
  heartbeat: {}
  user_query: {}
  command: {}
  cancel: {}
