"""A job whose crew is sent an upload link."""

import re

NUMBER_WITHOUT_MMS = "+447700900123"  # in a range that is set aside for fiction


def job_with_link(town, **traits):
    """Returns the crew's phone, the case number, and the path of the link in its work order."""
    crew = town.hire(phone=town.phone(handle=NUMBER_WITHOUT_MMS), **traits)
    _, number = town.report()
    return crew, number, re.search(r"/upload/\S+", "\n".join(crew.inbox))[0]
