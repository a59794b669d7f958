# How far sites are trusted. A sites.yaml of the same form in the home folder adds to this one.
# Tier 1 is the most trusted. The weights are a judgement, and `unsafe` is no malware filter.
# A site is a domain, with its subdomains, and an optional path. The longest match wins.
# `names` are for articles that a portal carries: they take their own publisher's class.

other: {tier: 3, credibility: 0.55, authority: 0.4}

primary:
  tier: 1
  credibility: 1.0
  authority: 1.0
  sites: [sec.gov]

financial_data:
  tier: 1
  credibility: 0.92
  authority: 0.9
  sites: [finance.yahoo.com, bloomberg.com]
  names: [Yahoo Finance, Yahoo, Bloomberg, Bloomberg News]

financial_news:
  tier: 2
  credibility: 0.85
  authority: 0.8
  sites: [reuters.com, cnbc.com, marketwatch.com]
  names: [Reuters, Thomson Reuters, CNBC, MarketWatch]

government:
  tier: 3
  credibility: 0.9
  authority: 0.95
  sites: [gov, mil, int, gov.uk, gov.au, gov.cn, gov.in, gov.sg, gov.br, gov.hk, govt.nz, go.jp,
          go.kr, gc.ca, canada.ca, gouv.fr, bund.de, admin.ch, europa.eu, un.org, imf.org,
          worldbank.org, oecd.org, bis.org, stlouisfed.org]

academic:
  tier: 3
  credibility: 0.85
  authority: 0.85
  sites: [edu, ac.uk, ac.jp, ac.kr, ac.in, edu.au, edu.cn, arxiv.org, doi.org, nature.com,
          science.org, sciencedirect.com, springer.com, wiley.com, ieee.org, acm.org, nber.org,
          jstor.org, plos.org, nejm.org, thelancet.com, bmj.com, semanticscholar.org, openalex.org]

reference:
  tier: 3
  credibility: 0.75
  authority: 0.7
  sites: [wikipedia.org, britannica.com, investopedia.com, ourworldindata.org, w3.org, ietf.org,
          rfc-editor.org, developer.mozilla.org, docs.python.org, stackoverflow.com]

news:
  tier: 3
  credibility: 0.78
  authority: 0.7
  sites: [apnews.com, bbc.com, bbc.co.uk, ft.com, wsj.com, economist.com, nytimes.com,
          theguardian.com, washingtonpost.com, nikkei.com, caixin.com, barrons.com]
  names: [Associated Press, BBC, Financial Times, The Wall Street Journal, "Barron's"]

opinion:
  tier: 3
  credibility: 0.5
  authority: 0.5
  sites: [bloomberg.com/opinion, reuters.com/breakingviews, reuters.com/commentary,
          wsj.com/opinion, nytimes.com/opinion, theguardian.com/commentisfree, fool.com, zacks.com]
  names: [Bloomberg Opinion, Motley Fool, The Motley Fool, Zacks, InvestorPlace]

self_published:
  tier: 3
  credibility: 0.35
  authority: 0.2
  sites: [medium.com, substack.com, blogspot.com, wordpress.com, tumblr.com, github.io, reddit.com,
          quora.com, x.com, twitter.com, facebook.com, linkedin.com, youtube.com, tiktok.com,
          zhihu.com, seekingalpha.com, sites.google.com, sec.gov/comments]

# The classes below say what a site does, and leave its scores to the classes above.
portal:
  sites: [yahoo.com, msn.com, aol.com, nasdaq.com/articles]

sponsored:
  sites: [sponsored.bloomberg.com, reuters.com/plus, reuters.com/sponsored, cnbc.com/advertorial,
          marketwatch.com/press-release, partners.wsj.com, nytimes.com/paidpost]

# Never fetched and never cited: hidden services, and services that exist to log their visitors.
unsafe:
  sites: [onion, i2p, grabify.link, iplogger.org, iplogger.com, 2no.co, yip.su, blasze.com]
