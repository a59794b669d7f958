# The planner and its workers as a dora module, for use inside another dataflow.
#
# Once the agent that asks has left, it finishes its runs and ends. To keep it up, give the planner
# the input `keepalive: dora/timer/secs/60`.

module:
  name: deep-inquire
  inputs: [user_query]
  outputs: [deep_search_result]

nodes:
  - id: research-planner
    path: research-planner
    finish_grace_secs: 31536000  # or dora takes a flow that is quiet for 120 s to be stuck
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      user_query: {source: _mod/user_query, queue_size: 100000, queue_policy: backpressure}
      evidence: {source: article-processor/evidence, queue_size: 100000, queue_policy: backpressure}
      wanted: {source: article-processor/wanted, queue_size: 100000, queue_policy: backpressure}
      unwanted: {source: article-processor/cancel, queue_size: 100000, queue_policy: backpressure}
      figures: {source: finance-tools/figures, queue_size: 100000, queue_policy: backpressure}
      chunks: {source: research-generator/chunks, queue_size: 100000, queue_policy: backpressure}
    outputs: [events, queries, documents, requests, brief, cancel, deep_search_result]

  - id: serper-search
    path: serper-search
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      queries: {source: research-planner/queries, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [hits]

  - id: article-processor
    path: article-processor
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      hits: {source: serper-search/hits, queue_size: 100000, queue_policy: backpressure}
      documents: {source: research-planner/documents, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [evidence, wanted, cancel]

  - id: finance-tools
    path: finance-tools
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      requests: {source: research-planner/requests, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [figures]

  - id: research-generator
    path: research-generator
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      brief: {source: research-planner/brief, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [chunks]
