"""A loopback stand-in for a model, a search engine and the web.

It tests orchestration and failure handling, never the quality of answers. It needs Linux, where
all of 127.0.0.0/8 is loopback. A token is four characters throughout.

    with Rig(faults={Fault.PAGE_HANG}) as rig:
        subprocess.run(["deep-inquire", "ask", QUESTION], env=os.environ | rig.env())
        print(summarize(rig.log))
"""

from tests.rig.chat import Chat, Reply
from tests.rig.content import QUESTION
from tests.rig.log import Record, serial_depth, summarize
from tests.rig.options import FAST, Fault, Profile
from tests.rig.restating import INVENTED_FIGURE, INVENTED_KEY, INVENTED_PATH, restate, rewording
from tests.rig.servers import LLM_KEY, MODEL, SERPER_KEY, Rig

__all__ = [
    "FAST",
    "INVENTED_FIGURE",
    "INVENTED_KEY",
    "INVENTED_PATH",
    "LLM_KEY",
    "MODEL",
    "QUESTION",
    "SERPER_KEY",
    "Chat",
    "Fault",
    "Profile",
    "Record",
    "Reply",
    "Rig",
    "restate",
    "rewording",
    "serial_depth",
    "summarize",
]
