# What `deep-inquire serve` starts: the planner and its workers, for many clients at once.
#
# Every data edge needs both queue settings, or dora drops messages under load. The keepalive
# timers keep the nodes up while there is nothing to do. Keys never go in this file, since dora
# writes its values to disk in clear: put them in .env.secret beside it.

nodes:
  - id: gateway
    build: pip install -e ../agents/gateway
    path: research-gateway
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      events: {source: research-planner/events, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [user_query, command, cancel]

  - id: research-loop
    build: pip install -e ../agents/research-loop
    path: research-loop
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      events: {source: research-planner/events, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [user_query, command, cancel, completed, failed, heartbeat]

  - id: research-planner
    build: pip install -e ../agents/research-planner
    path: research-planner
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      user_query: {source: gateway/user_query, queue_size: 100000, queue_policy: backpressure}
      command: {source: gateway/command, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: gateway/cancel, queue_size: 100000, queue_policy: backpressure}
      user_query_loop: {source: research-loop/user_query, queue_size: 100000, queue_policy: backpressure}
      command_loop: {source: research-loop/command, queue_size: 100000, queue_policy: backpressure}
      cancel_loop: {source: research-loop/cancel, queue_size: 100000, queue_policy: backpressure}
      evidence: {source: article-processor/evidence, queue_size: 100000, queue_policy: backpressure}
      wanted: {source: article-processor/wanted, queue_size: 100000, queue_policy: backpressure}
      unwanted: {source: article-processor/cancel, queue_size: 100000, queue_policy: backpressure}
      figures: {source: finance-tools/figures, queue_size: 100000, queue_policy: backpressure}
      chunks: {source: research-generator/chunks, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [events, queries, documents, requests, brief, cancel, deep_search_result]

  - id: serper-search
    build: pip install -e ../agents/serper-search
    path: serper-search
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      queries: {source: research-planner/queries, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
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
      documents: {source: research-planner/documents, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [evidence, wanted, cancel]

  - id: finance-tools
    build: pip install -e ../agents/finance-tools
    path: finance-tools
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      requests: {source: research-planner/requests, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [figures]

  - id: research-generator
    build: pip install -e ../agents/research-generator
    path: research-generator
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      brief: {source: research-planner/brief, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [chunks]
