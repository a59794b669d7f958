# The nodes of module.yml, with my_search.py in serper-search's place. The other workers are
# replaced in the same way: change the path, and keep the ports. Run it with `dora run own-search.yml`.

nodes:
  - id: ask
    path: ask_questions.py
    args: catalogue-questions.txt
    outputs: [question]

  - id: research-planner
    path: research-planner
    finish_grace_secs: 31536000  # or dora takes a flow that is quiet for 120 s to be stuck
    inputs:
      user_query: {source: ask/question, queue_size: 100000, queue_policy: backpressure}
      evidence: {source: article-processor/evidence, queue_size: 100000, queue_policy: backpressure}
      wanted: {source: article-processor/wanted, queue_size: 100000, queue_policy: backpressure}
      unwanted: {source: article-processor/cancel, queue_size: 100000, queue_policy: backpressure}
      figures: {source: finance-tools/figures, queue_size: 100000, queue_policy: backpressure}
      chunks: {source: research-generator/chunks, queue_size: 100000, queue_policy: backpressure}
    outputs: [events, queries, documents, requests, brief, cancel, deep_search_result]

  - id: my-search
    path: my_search.py
    inputs:
      queries: {source: research-planner/queries, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [hits]

  - id: article-processor
    path: article-processor
    inputs:
      hits: {source: my-search/hits, queue_size: 100000, queue_policy: backpressure}
      documents: {source: research-planner/documents, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [evidence, wanted, cancel]

  - id: finance-tools
    path: finance-tools
    inputs:
      requests: {source: research-planner/requests, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [figures]

  - id: research-generator
    path: research-generator
    inputs:
      brief: {source: research-planner/brief, queue_size: 100000, queue_policy: backpressure}
      cancel: {source: research-planner/cancel, queue_size: 100000, queue_policy: backpressure}
    outputs: [chunks]

  - id: save-reports
    path: save_reports.py
    inputs:
      chunk: {source: research-planner/deep_search_result, queue_size: 100000, queue_policy: backpressure}
