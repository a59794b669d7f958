"""All that a source said at one time, kept so that a watch can compare it with the next."""

from dataclasses import dataclass

from deep_inquire.types.documents import Block, Heading, Paragraph, Table


@dataclass(frozen=True, kw_only=True)
class Part:
    """A block in the flat form that Arrow carries: a heading if it has a level."""

    text: str = ""
    level: int = 0
    page: int | None = None
    table: Table | None = None

    @classmethod
    def of(cls, block: Block) -> "Part":
        if isinstance(block, Table):
            return cls(table=Table(block.header, block.rows, block.caption, block.page))
        level = block.level if isinstance(block, Heading) else 0
        return cls(text=block.text, level=level, page=block.page)

    @property
    def block(self) -> Block:
        if self.level:
            return Heading(self.text, self.level, self.page)
        return self.table or Paragraph(self.text, self.page)


@dataclass(frozen=True, kw_only=True)
class Reading:
    url: str  # after redirects
    title: str = ""
    sha256: str = ""  # of a user's file
    parts: tuple[Part, ...] = ()
    is_whole: bool = True  # False for the passages that a run happened to cite
