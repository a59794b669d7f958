#let quiet = rgb("5b6573")
#let accent = rgb("1d5a9e")
#let hairline = 0.5pt + rgb("d5d9de")

#let citation(body) = text(size: 0.82em, fill: accent, body)
#let labelled(body) = text(size: 0.82em, fill: quiet, body)
#let unverified(body) = highlight(fill: rgb("fcefd9"), text(size: 0.85em, weight: "bold", fill: rgb("8f4b00"), body))
#let aside(body) = block(width: 100%, inset: 9pt, radius: 3pt, fill: rgb("f2f3f0"), text(size: 0.9em, body))

#let report(title, byline, language, body) = {
  let chinese = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei")
  let japanese = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic")
  let latin = ("Helvetica Neue", "Arial", "Liberation Sans", "Libertinus Serif")
  set document(title: title)
  set page(paper: "a4", margin: 2.2cm, numbering: "1")
  set text(size: 10pt, lang: language, font: latin + if language == "ja" { japanese } else { chinese })
  set par(leading: 0.72em, spacing: 1.15em)
  set list(spacing: 0.95em)
  set enum(spacing: 0.95em)
  set table(stroke: (x, y) => (bottom: hairline), inset: (x: 4pt, y: 5pt))
  show table: set text(size: 8pt)
  show table.cell.where(y: 0): set text(weight: "bold", fill: quiet)
  show link: set text(fill: accent)
  show heading: set block(above: 1.6em, below: 0.9em)
  show heading.where(level: 1): set text(size: 12.5pt)
  show heading.where(level: 2): set text(size: 10.5pt)

  block(below: 0.9em, text(size: 17pt, weight: "bold", title))
  block(width: 100%, inset: (bottom: 10pt), stroke: (bottom: hairline), text(size: 8.5pt, fill: quiet, byline))
  body
}
