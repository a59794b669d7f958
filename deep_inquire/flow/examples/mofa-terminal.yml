# The module with MOFA's stock terminal. Run `dora run mofa-terminal.yml`, and then
# `python mofa_terminal.py` or `deep-inquire terminal` in a second terminal.

nodes:
  - id: terminal-input
    path: dynamic
    inputs:
      result: {source: research/deep_search_result, queue_size: 100000, queue_policy: backpressure}
    outputs: [data]

  - id: research
    module: module.yml
    inputs:
      user_query: {source: terminal-input/data, queue_size: 100000, queue_policy: backpressure}
