"""What the upload page says. It is in the crew member's language, so its template holds no words of its own."""

from enum import Enum
from http import HTTPStatus

from locales.catalogs import N_

LABELS = {
    "title": N_("Send a photo"),
    "job": N_("Job %(ref)s"),
    "wanted": N_("Take or choose a photo of %(wanted)s."),
    "locate": N_("Add my location (optional)"),
    "locating": N_("Finding your location..."),
    "located": N_("Your location will go with the photo."),
    "not_located": N_("We have no location. You can send the photo without it."),
    "send": N_("Send the photo"),
    "sending": N_("Sending. Keep this page open."),
    "result": N_("We will text you the result."),
    "sent": N_("We have your photo. You can close this page."),
}


class Problem(Enum):
    BAD_LINK = (
        HTTPStatus.NOT_FOUND,
        N_("This link is incomplete or has expired. Text us the job number to get a new one."),
    )
    NOT_THEIR_JOB = (
        HTTPStatus.GONE,
        N_("This is no longer one of your open jobs, so no photo is needed. Text STATUS for your list."),
    )
    TOO_MANY = (
        HTTPStatus.TOO_MANY_REQUESTS,
        N_("We cannot take any more photos of this job here. Please speak to your supervisor."),
    )
    NO_FILE = (HTTPStatus.UNPROCESSABLE_ENTITY, N_("No photo came with that. Choose one, then send it."))
    NOT_A_PICTURE = (
        HTTPStatus.UNPROCESSABLE_ENTITY,
        N_("We could not open that file. Please take a new photo with the camera."),
    )
    TOO_LARGE = (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, N_("That photo is too large. Please take a smaller one."))
    BAD_LOCATION = (
        HTTPStatus.UNPROCESSABLE_ENTITY,
        N_("We could not read your location. Please send the photo again, without it."),
    )
    BUSY = (HTTPStatus.SERVICE_UNAVAILABLE, N_("We are busy just now. Please send the photo again in a minute."))

    def __init__(self, status: HTTPStatus, advice: str) -> None:
        self.status, self.advice = status, advice

    @property
    def is_final(self) -> bool:
        """Sending another photo by this link cannot help."""
        return self in (Problem.BAD_LINK, Problem.NOT_THEIR_JOB, Problem.TOO_MANY)


class Refused(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.name)
        self.problem = problem
