#let ink = rgb("1c2330")
#let quiet = rgb("5b6573")
#let accent = rgb("1d5a9e")
#let hairline = 0.4pt + rgb("d5d9de")
#let rule = 0.7pt + quiet

#let tap = box() // a line may break here
#let raised(..markers) = text(fill: accent, sym.wj + markers.pos().join(super(",")))
#let labelled(body) = text(size: 0.85em, fill: quiet, body)
#let warning(body) = highlight(fill: rgb("ffe9a8"), extent: 1pt, text(size: 0.88em, weight: "bold", fill: rgb("7a3e00"), body))
#let added(body) = text(fill: rgb("146c2e"), underline(offset: 0.15em, body))
#let removed(body) = text(fill: rgb("b3261e"), strike(body))

#let aside(body) = block(width: 100%, inset: (x: 8pt, y: 7pt), fill: rgb("f3f4f6"), text(size: 0.88em, body))
#let verbatim(code) = aside(text(dir: ltr, raw(block: true, code)))
// One that is too wide runs over several lines if its terms allow, and is otherwise scaled down.
#let fitted(formula) = layout(room => {
  let width = measure(formula).width
  let terms = formula.body.at("children", default: (formula.body,))
  if width <= room.width {
    formula
  } else if terms.all(term => measure($term$).width <= room.width) {
    par(math.equation(formula.body))
  } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, formula))
  }
})
#let indented(depth, body) = context pad(..if text.dir == rtl { (right: depth * 1.4em) } else { (left: depth * 1.4em) }, body)
#let entry(body) = par(hanging-indent: 2em, body)
#let listed(body) = {
  set text(size: 0.88em)
  set par(leading: 0.55em, spacing: 1.05em)
  set enum(spacing: 0.85em)
  body
}
#let sources(body) = block(width: 100%, above: 6pt, text(size: 7pt, fill: quiet, par(leading: 0.55em, body)))
#let caption(body) = block(width: 100%, sticky: true, below: 6pt, text(size: 9pt, weight: "bold", body))
#let exhibit(breakable, body) = block(width: 100%, breakable: breakable, above: 1.5em, below: 1.4em, body)
#let chart(drawing, title) = image(bytes(drawing), format: "svg", width: 15.5cm, alt: title)
#let cell(right-indent, body) = pad(right: right-indent, body)
#let tall(body) = table.cell(breakable: true, body)

#let grid-of(size, columns, align, header, ..cells) = {
  set text(size: size)
  set par(leading: 0.5em)
  set table.cell(breakable: false)
  table(
    columns: columns,
    align: (x, y) => align.at(x) + if y == 0 { bottom } else { top },
    inset: (x: 4pt, y: 0.55em),
    stroke: (x, y) => (top: if y == 0 { rule }, bottom: hairline),
    fill: (x, y) => if y == 0 { rgb("eef2f7") },
    table.header(..header.map(strong)),
    ..cells,
    table.hline(stroke: rule),
  )
}

#let masthead(size, title, byline) = {
  block(width: 100%, below: 10pt, text(size: size, weight: "bold", par(leading: 0.5em, title)))
  block(width: 100%, inset: (bottom: 9pt), below: 14pt, stroke: (bottom: 1pt + accent), text(size: 8.5pt, fill: quiet, byline))
}

#let appendix(body) = {
  set text(size: 8.8pt, fill: rgb("3c4450"))
  show heading: set text(fill: quiet)
  body
}

#let report(title, footer, language, direction, fonts, body) = {
  set document(title: title, author: "Deep Inquire")
  set text(size: 10pt, fill: ink, lang: language, dir: direction, font: fonts)
  set page(paper: "a4", margin: (x: 2cm, top: 2cm, bottom: 2.1cm), footer: context {
    set text(size: 7.5pt, fill: quiet, dir: ltr)
    footer + h(1fr) + counter(page).display("1 / 1", both: true)
  })
  set par(leading: 0.72em, spacing: 1.2em)
  set list(spacing: 0.95em, indent: 0.3em, body-indent: 0.65em)
  set enum(spacing: 0.95em, body-indent: 0.65em)
  show link: set text(fill: accent)
  set super(typographic: false, size: 0.64em, baseline: -0.36em)
  set footnote.entry(separator: line(length: 25%, stroke: hairline), gap: 0.55em)
  show footnote.entry: it => grid(columns: (2em, 1fr), counter(footnote).display(at: it.note.location()), it.note.body)
  show footnote.entry: set text(size: 7.5pt, fill: quiet, dir: direction)
  show heading: set block(above: 1.7em, below: 0.9em, width: 100%)
  show heading: set text(size: 10pt)
  show heading.where(level: 1): set text(size: 13pt, fill: accent)
  show heading.where(level: 2): set text(size: 11pt)
  body
}
