"""XML from strangers."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from storyboarder.story.formats.limits import Unreadable, damaged, too_big

_MOST_TAGS = 1_000_000  # a feature film has some 12,000 in Final Draft


def parsed(xml: bytes, kind: str) -> Element:
    if xml.count(b"<") > _MOST_TAGS:
        raise too_big()
    try:
        root: Element = fromstring(xml, forbid_dtd=True)
    except DefusedXmlException as error:
        raise Unreadable(f"declares XML entities, which no {kind} does; ask for another copy.") from error
    except (ParseError, LookupError, ValueError) as error:  # the last two for an encoding that expat lacks
        raise damaged(kind) from error
    return root
