"""How often code accepts a judge's right working, and a lazy judge's working for a false figure.

python -m benchmarks.workings DATA_FOLDER [--held-out] [--show]

No model is asked. TAT-QA's annotators wrote a derivation for each answer, which stands for the
judge's reply. Each answer has false twins, which get the same working.
"""

import re
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path
from string import ascii_lowercase

from benchmarks.audit import as_statement, read_part
from deep_inquire.verify.audit.claims import gate_for
from deep_inquire.verify.gate.stream import Segment
from deep_inquire.verify.judge.workings import Working, redo

NUMBER = r"\d[\d,]*(?:\.\d+)?"
OPERAND = re.compile(rf"\(({NUMBER})%?\)|((?<![\d)%])-)?({NUMBER})%?")
ANSWER = re.compile(r"(?<= is )(-?[\d,.]*\d)(%| \w+|)\.$")


def working_of(derivation, source):
    facts = []

    def named(found):
        number = found[1] or found[3]
        is_negative = bool(found[1] or found[2])
        printed = re.search(rf"(?<![\d.,])([(−-]\$?)?{re.escape(number)}(?!\d|[.,]\d)", source)
        is_operand = found.string[: found.start()].endswith(("/", "*")) or number == "1"
        if not printed or (is_operand and number in ("1", "2", "3", "4", "100")):
            return found[0].replace(",", "").rstrip("%")
        facts.append({"key": "E1", "printed": f"({number})" if printed[1] else number})
        name = ascii_lowercase[len(facts) - 1]
        if printed[1]:
            return name if is_negative else f"abs({name})"
        return f"(-{name})" if found[2] else name

    plain = re.sub(r"[$\s]|[mb]illion|thousand", "", derivation)
    formula = OPERAND.sub(named, plain.replace("[", "(").replace("]", ")"))
    return Working(figure=1, facts=facts, formula=formula)


def twins(claim):
    answer = ANSWER.search(claim)
    lead, value, unit = claim[: answer.start()], Decimal(answer[1].replace(",", "")), answer[2]
    step = Decimal(1).scaleb(value.as_tuple().exponent)
    yield "true", claim
    yield "false: last digit", f"{lead}{value + 2 * step.copy_sign(value):,}{unit}."
    if value:
        yield "false: ten times", f"{lead}{value * 10:,}{unit}."
    if value > 0:
        yield "false: sign", f"{lead}{-value:,}{unit}."


def refusal(claim, working, gate):
    """Why the claim is not supported when the judge supports it, or else nothing."""
    checked = gate.check(Segment(body=f"{claim} [E1]"))
    if not checked.claim or checked.claim.verdict == "supported":
        return ""
    if not (checked.open and checked.unaccounted):
        return f"by code: {checked.claim.reason}"
    return redo(checked.unaccounted[-1], working, ["E1"], gate.index).reason


def measure(folder, *, held_out, show):
    accepted, counts = Counter(), Counter()
    for question in read_part(folder / "calc/questions.jsonl", held_out=held_out):
        for row in as_statement(question):
            gate = gate_for(row["source"])
            working = working_of(question["derivation"], row["source"])
            for kind, claim in twins(row["claim"]):
                reason = refusal(claim, working, gate)
                counts[kind] += 1
                accepted[kind] += not reason
                if show and bool(reason) == (kind == "true"):
                    print(f"{row['id'][:6]} {kind}: {claim} [{question['derivation']}] {reason}")
    for kind, count in counts.items():
        print(f"{kind}: {accepted[kind]} of {count} supported ({accepted[kind] / count:.1%})")


if __name__ == "__main__":
    held_out = "--held-out" in sys.argv
    measure(Path(sys.argv[1]), held_out=held_out, show="--show" in sys.argv and not held_out)
