# A morning briefing and a weekly deep dive. Copy them into config.yaml in the home folder.
# A server reads them when it starts. The other fields are feeds, note, urls, docs, no_web,
# send_alerts, allow_sites, block_sites, max_cost and priority: see `deep-inquire watch add --help`.
watches:
  - name: morning-briefing
    cron: "0 7 * * 1-5"
    timezone: America/New_York
    topics:
      - What moved US stock and bond markets in the last day?
      - What is the latest news about Nvidia?
    filings: [NVDA]
  - name: weekly-deep-dive
    cron: "0 9 * * 6"
    depth: deep
    topics:
      - How are supply and demand for AI accelerators developing?
    prefer_sites: [sec.gov, reuters.com]
