# serve.yml on two machines: `main` has the store and its three users, and `worker` the rest.
# docs/dataflows.md has the commands.
#
# To add a third article-processor, copy the node, give the three `args: --share 1/3`, `2/3` and
# `3/3`, and give the planner the inputs `evidence_3`, `wanted_3` and `unwanted_3`. Shares are
# fixed, so the runs of a processor that stays down fail.

nodes:
  - id: gateway
    path: research-gateway
    deploy: {machine: main, working_dir: /srv/deep-inquire}
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      events: {source: research-planner/events, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [user_query, command, cancel]

  - id: research-loop
    path: research-loop
    deploy: {machine: main, working_dir: /srv/deep-inquire}
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      events: {source: research-planner/events, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [user_query, command, cancel, completed, failed, heartbeat]

  - id: research-planner
    path: research-planner
    deploy: {machine: main, working_dir: /srv/deep-inquire}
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
      evidence_2: {source: article-processor-2/evidence, queue_size: 100000, queue_policy: backpressure}
      wanted_2: {source: article-processor-2/wanted, queue_size: 100000, queue_policy: backpressure}
      unwanted_2: {source: article-processor-2/cancel, queue_size: 100000, queue_policy: backpressure}
      figures: {source: finance-tools/figures, queue_size: 100000, queue_policy: backpressure}
      chunks: {source: research-generator/chunks, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [events, queries, documents, requests, brief, cancel, deep_search_result]

  - id: serper-search
    path: serper-search
    deploy: {machine: worker, working_dir: /srv/deep-inquire}
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      queries: {source: research-planner/queries, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [hits]

  - id: article-processor
    path: article-processor
    args: --share 1/2
    deploy: {machine: worker, working_dir: /srv/deep-inquire}
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      hits: {source: serper-search/hits, queue_size: 100000, queue_policy: backpressure}
      documents: {source: research-planner/documents, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [evidence, wanted, cancel]

  - id: article-processor-2
    path: article-processor
    args: --share 2/2
    deploy: {machine: worker, working_dir: /srv/deep-inquire}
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
    path: finance-tools
    deploy: {machine: worker, working_dir: /srv/deep-inquire}
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      requests: {source: research-planner/requests, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [figures]

  - id: research-generator
    path: research-generator
    deploy: {machine: worker, working_dir: /srv/deep-inquire}
    restart_policy: on-failure
    max_restarts: 10
    restart_window: 300
    inputs:
      brief: {source: research-planner/brief, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
      keepalive: dora/timer/secs/60
    outputs: [chunks]
