# Each line of questions.txt becomes a report in reports/. Run it with `dora run batch.yml`.

nodes:
  - id: ask
    path: ask_questions.py
    args: questions.txt
    outputs: [question]

  - id: research
    module: module.yml
    inputs:
      user_query: {source: ask/question, queue_size: 100000, queue_policy: backpressure}

  - id: save-reports
    path: save_reports.py
    inputs:
      chunk: {source: research/deep_search_result, queue_size: 100000, queue_policy: backpressure}
