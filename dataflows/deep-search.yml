# The straight line: search once, read, write. There is no planner, and a run is not stored.
#
# Every data edge needs both queue settings, or dora drops messages under load. The keepalive
# timers keep the nodes up while no terminal is there. Keys never go in this file, since dora
# writes its values to disk in clear: put them in .env.secret beside it.

nodes:
  - id: terminal-input
    path: dynamic  # joins with `deep-inquire terminal`
    inputs:
      chunks: {source: research-generator/chunks, queue_size: 100000, queue_policy: backpressure}
      wanted: {source: article-processor/wanted, queue_size: 100000, queue_policy: backpressure}
      unwanted: {source: article-processor/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [queries, documents, cancel]

  - id: serper-search
    build: pip install -e ../agents/serper-search
    path: serper-search
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      queries: {source: terminal-input/queries, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: terminal-input/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [hits]

  - id: article-processor
    build: pip install -e ../agents/article-processor
    path: article-processor
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      hits: {source: serper-search/hits, queue_size: 100000, queue_policy: backpressure}
      documents: {source: terminal-input/documents, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: terminal-input/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [evidence, wanted, cancel]

  - id: research-generator
    build: pip install -e ../agents/research-generator
    path: research-generator
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      evidence: {source: article-processor/evidence, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: terminal-input/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [chunks, deep_search_result]
