# An agent follows the chunks of deep-search, which is all of Deep Inquire in one process.
# Run it with `dora run consumer.yml`.

nodes:
  - id: ask
    path: ask_questions.py
    args: questions.txt
    outputs: [question]

  - id: deep-search
    path: deep-search
    finish_grace_secs: 31536000  # or dora kills it 120 s after its input has closed
    inputs:
      user_query: {source: ask/question, queue_size: 100000, queue_policy: backpressure}
    outputs: [deep_search_result]

  - id: follow-chunks
    path: follow_chunks.py
    finish_grace_secs: 31536000
    inputs:
      chunk: {source: deep-search/deep_search_result, queue_size: 100000, queue_policy: backpressure}
