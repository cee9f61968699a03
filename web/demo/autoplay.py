"""Scenarios on the demo's phones, one at a time and slowly enough to read."""

import threading

from web.demo.guide import Hint
from web.demo.performance import OffScript, Performance
from web.demo.script import Remark, Says, Scenario, StaffApprove
from web.demo.town import PretendTown

SECONDS_PER_STEP = 2.8


class Autoplay:
    def __init__(self, town: PretendTown) -> None:
        self._town = town
        self._controls = threading.RLock()
        self._player: threading.Thread | None = None
        self._stopping = threading.Event()
        self.playing: Scenario | None = None
        self.caption: Hint | None = None  # the last one stays until the visitor takes over
        town.on_closing.callback(self.stop)

    def start(self, scenario: Scenario) -> None:
        """In place of any that is playing."""
        with self._controls:
            self.stop()
            self._stopping.clear()
            self.playing, self.caption = scenario, Hint(f"{scenario.title}.", "Watch both phones.")
            self._player = threading.Thread(target=self._play, args=(scenario,), daemon=True)
            self._player.start()

    def stop(self) -> None:
        """Returns once the step under way is done. The case stays as it is, for the visitor to carry on with."""
        with self._controls:
            self._stopping.set()
            if self._player:
                self._player.join()
            self.caption = None

    def _play(self, scenario: Scenario) -> None:
        try:
            self.caption = self._perform(scenario)
        except OffScript as surprise:
            self.caption = Hint("That did not go as written.", f"{surprise} You can carry on by hand.")
        finally:
            self.playing = None

    def _perform(self, scenario: Scenario) -> Hint | None:
        performance, title = Performance(self._town, scenario), f"{scenario.title}."
        self._bring_back_the_crew()
        for step in scenario.steps:
            performance.take(step)
            match step:
                case Remark(text) | StaffApprove(text):
                    self.caption = Hint(title, text)
                case Says(who):
                    self.caption = Hint(title, f"The {who} writes.", "crew" if who == "crew" else "resident")
            if self._stopping.wait(SECONDS_PER_STEP):
                return None
        return Hint("That is a verified repair.", "Play another, or take the phones yourself.")

    def _bring_back_the_crew(self) -> None:
        """The visitor may have texted STOP from its phone."""
        with self._town.runtime.database.read() as view:
            has_left = self._town.has_opted_out(view, "crew")
        if has_left:
            self._town.send("crew", "START")
            self._town.wait_until_idle()
