"""What sort of statement a sentence is, by its wording."""

import re

from deep_inquire.types.claims import ClaimKind

_FORM = r"10-[KQ]|(?:annual|quarterly) report|(?:earnings |press )?release"
_EVIDENCE = (
    r"(?:sources?|evidence|passages?|documents?|filings?|excerpts?|data|search(?:es)?|material"
    rf"|{_FORM})"
)
_COVER = (
    r"(?:cover|say|state|mention|give|provide|include|contain|show|report|address|specify|discuss"
    r"|explain|disclose|break|answer|indicate|offer|confirm|detail|allow|extend|establish)"
)
_ON_THE_EVIDENCE = [
    rf"(?:its|(?:\w+ )?\w+['’]s?) (?:\w+ ){{0,2}}(?:filings?|{_FORM})"
    rf" do(?:es)?(?: not|n['’]t) {_COVER}",
    rf"(?:the|these|this|our) (?:\w+ ){{0,2}}{_EVIDENCE}(?: \w+){{0,2}} (?:"
    rf"(?:do|does|did|can)(?: ?not|n['’]t) (?:\w+ly )?{_COVER}|{_COVER}s? (?:nothing|little)\b"
    rf"|{_COVER}s? no (?:information|data|figures?|details?|breakdown|guidance)|covers? only"
    r"|(?:is|are) (?:silent|thin|limited|insufficient)|lacks?\b|(?:dis)?agrees? (?:on|about) )",
    rf"(?:no|none of the|neither) (?:\w+ ){{0,2}}{_EVIDENCE}(?: \w+)? "
    rf"(?:{_COVER}|(?:was|were|is|are) (?:found|available))",
    r"there (?:is|was|are) (?:no|not enough|insufficient|little) (?:information|data|evidence) "
    r"(?:on|about|in the|for)",
    r".{0,120}(?: not|n['’]t) (?:be )?(?:\w+ed|given|found|available) (?:in|by|from) the "
    rf"(?:\w+ )?{_EVIDENCE}\W*$",
    r"it (?:is|remains) (?:unclear|not clear|unknown) (?:whether|how|why|what|if|from)",
    r"(?:现有|这些|所给|目前)?的?(?:资料|来源|证据|文档)中?(?:均|都|并)?(?:未|没有|不足)",
]
_ON_THE_TASK = [
    r"(?:i|we) (?:found no|(?:could|did) not find|need to|will (?:now )?(?:look|compare|check))",
    r"(?:the|this|your) (?:user|question|query|request)(?:['’]s \w+)? "
    r"(?:is (?:about|asking|to|whether)|asks|wants|seeks|concerns|calls for|needs|requires)",
    r"(?:this|the (?:next|following)) (?:report|section|table|analysis) "
    r"(?:compares|covers|examines|looks|lists|summari[sz]es|describes)",
    r"to answer (?:this|the question), (?:i|we) ",
    r"(?:用户|该问题|这个问题|问题)(?:想|希望|询问|要求|关注)",
]
_ABOUT_THE_RESEARCH = re.compile(
    rf"(?:(?:however|also|unfortunately),? )?(?:{'|'.join(_ON_THE_EVIDENCE + _ON_THE_TASK)})",
    re.IGNORECASE,
)
_SECOND_ASSERTION = re.compile(r"(?i);|\b(?:but|although|though|because|yet|even as)\b|但")
_ADVICE = re.compile(
    r"""\b(?:should|ought\ to|(?:we|i)\ (?:recommend|suggest|advise)|may\ (?:want|wish)\ to
          |it\ (?:is|would\ be)\ (?:worth|advisable|wise|prudent|recommended)|next\ step)\b
      | ^(?:consider|monitor|watch|check|review|verify|compare|track|consult|confirm
          |look\ (?:at|for)|read|ask|avoid|obtain|investigate|keep|treat|wait)\ (?!was\b|is\b|of\b)
      | 建议|应当|应该""",
    re.IGNORECASE | re.VERBOSE,
)
_INFERENCE = re.compile(
    r"""(?i:\b(?:suggests?|suggesting|impl(?:y|ies|ying)|(?:un)?likely|probably|perhaps|possibly
              |might|(?:appears?|seems?)\ to
              |this\ (?:indicates|means|points\ to)|taken\ together|on\ balance)\b
           |^(?:therefore|thus|hence)\b)
      | \b(?:may|could)\b(?!\ not\ be\ reached) | 可能|或许|意味着|由此可见""",
    re.VERBOSE,
)


def is_about_the_research(sentence: str) -> bool:
    """Whether it speaks of the question or of what the evidence lacks, not of the world."""
    sentence = sentence.strip("*_ ")
    if sentence.endswith(("?", "？")):
        return True
    return bool(_ABOUT_THE_RESEARCH.match(sentence)) and not _SECOND_ASSERTION.search(sentence)


def is_about_the_evidence(sentence: str) -> bool:
    """Whether it says only what the evidence lacks or agrees on."""
    on_the_task = re.match("|".join(_ON_THE_TASK), sentence.strip("*_ "), re.IGNORECASE)
    return is_about_the_research(sentence) and not (on_the_task or sentence.endswith(("?", "？")))


def is_caption(sentence: str) -> bool:
    """A few words that lead in to a list, or stand in bold for a heading."""
    bold = re.fullmatch(r"(\*\*|__)[^*_.。]+\1:?", sentence)
    return len(sentence.split()) <= 12 and (
        bool(bold) or sentence.rstrip("*").endswith((":", "："))
    )


def kind_of(sentence: str) -> ClaimKind:
    sentence = sentence.strip("*_ ")
    if _ADVICE.search(sentence):
        return "advice"
    return "inference" if _INFERENCE.search(sentence) else "fact"
