"""Words that look like part of a trip and are not. They are erased before any rule reads them."""

from travelagent.assistant.grammar.message import Message, pattern

# To the end of the clause. One that goes on with "from" or "to" may be about the trip after all.
_REST = r"(?:(?! (?:from|to) )[^,.:;!?\n]){0,60}?(?=$|[,.:;!?\n]| (?:and|but|so|then) )"
_ASIDES = [
    pattern(source)
    for source in (
        # I'll confirm tomorrow, let me check with my boss in Chicago
        rf"""(?:i'll|i will|we'll|we will|let me) (?:confirm|decide|ask|call|think|sleep on|
            let you know|get back to you|check with|talk to|speak (?:to|with)){_REST}""",
        # I was in Chicago last week
        rf"(?:i|we) (?:(?:was|were|stayed) (?:in|at)|(?:flew|went) to){_REST}",
        # I need an answer today
        """(?:an answer|a reply|approval|to know|approved it|book (?:it|this)|confirm(?: it)?)
            [ ](?:by |before )?(?:today|tomorrow|yesterday)""",
        # have a good Friday
        "(?:have an? (?:good|great|nice|lovely)|happy|enjoy your) (?:[a-z]{0,6}day|weekend)",
        # PO 2027-05-11, project 12/45
        r"""(?:po|purchase order|project|cost cent(?:er|re)|invoice|ref|reference|case)
            (?: number| code| no)?[.:]? #?\d[\d/.-]{1,20}\d""",
        # Marriott Bonvoy [removed], my Hilton number is [removed]: a programme, and no wish
        r"""(?:(?:marriott )?bonvoy|hilton h?honou?rs|world of hyatt|ihg(?: one)? rewards|
            [a-z]{2,20} (?:rewards|number|account))(?=(?: number)?(?: is)?[ :#]{1,3}\[removed\])""",
        # 2 may be enough
        r"(?:(?<=^\d )|(?<=[,.] \d ))may (?:be|do|work|have|need|not)",
    )
]
_GOING_HOME = pattern(
    r"""^(?:(?:i|i'm|i'd|am|we|need|want|have|like|to|please|can|could|you|book|get|me|us|an?|
    fly|flying|flights?|go|going|head|heading) ){1,8}(?P<home>back home|back|home)(?= to | from )"""
)
_GOING_OUT = pattern("leav[a-z]+|depart[a-z]*|out(?! of)|outbound")


def erase_asides(message: Message) -> None:
    for rule in _ASIDES:
        message.erase(match.span() for match in message.find(rule))


def erase_going_home(message: Message) -> None:
    """With no trip to return from, "get me home to Boston" is an outbound journey."""
    if not message.find(_GOING_OUT):
        message.erase(match.span("home") for match in message.find(_GOING_HOME))
