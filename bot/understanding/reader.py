"""Read one text: find its places, score its clauses, and decide what it says."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from bot.places.gazetteer import Gazetteer
from bot.understanding import numbers
from bot.understanding.canned import Canned, is_friendly_emoji
from bot.understanding.circumstances import CircumstanceFinder, Circumstances
from bot.understanding.clauses import ClauseSplitter
from bot.understanding.crew_words import CrewWords
from bot.understanding.examples import FAULT, INTENT
from bot.understanding.lexicon import shipped_lexicon
from bot.understanding.locating import Locator, Site, best
from bot.understanding.model import FAMILIAR, TOWN_ENERGY, Model
from bot.understanding.opt_outs import OptOut, OptOuts
from bot.understanding.places import Precision
from bot.understanding.reading import Command, Fault, Intent, Reading, Where
from bot.understanding.replies import Answers, Commands
from bot.understanding.retractions import Retractions
from bot.understanding.scores import Scores, columns, score
from bot.understanding.senders import Senders
from bot.understanding.splitting import FaultSplitter
from bot.understanding.subjects import Subjects
from bot.understanding.troubles import Troubles
from bot.understanding.words import Span, Word, positions_outside, split
from core.aid.needs import Danger, Need

# The margins at which a head is believed. A part of a text must be clearer than the whole, as it lacks its context.
_FAULT: Final = 0.0
_FAULT_IN_PART: Final = 0.5
_INTENT: Final = -0.3
_SURE_LEAD: Final = 1.1  # of the best category over the next

_HALF_EMPHASIS: Final = 20  # the word that counts half as much as the first towards the category
_LANGUAGE_LEAD: Final = 12.0  # log-likelihood over the next language
_LONGEST_ANSWER_AROUND_NAME: Final = 6  # words: a capital in a longer sentence does not make it a place


@dataclass(frozen=True, slots=True)
class _Text:
    """A text taken apart. Spans count its words."""

    shown: str  # without phone numbers and e-mail addresses
    words: list[Word]
    keys: list[str]
    clauses: list[Span]
    sites: list[Site]  # less those ruled out, and the sender's home
    corrects: bool
    scored: list[int]  # the words outside places, denials and stock phrases
    scores: Scores
    circumstances: Circumstances
    withheld: list[Span]  # private, though no list or score may say so


class Reader:
    """Holds nothing that reading changes, so one instance serves every thread."""

    def __init__(
        self, model: bytes, gazetteer: Gazetteer | None = None, categories: Collection[str] | None = None
    ) -> None:
        """`categories` are the keys in use. No other is offered."""
        lexicon = shipped_lexicon()
        self._model = Model.from_bytes(model)
        self._locator = Locator(lexicon, self._model.common_words, gazetteer)
        self._clauses = ClauseSplitter(lexicon)
        self._commands = Commands(lexicon)
        self._opt_outs = OptOuts(lexicon)
        self._answers = Answers(lexicon)
        self._canned = Canned(lexicon)
        self._retractions = Retractions(lexicon)
        self._senders = Senders(lexicon, self._model.common_words)
        self._circumstances = CircumstanceFinder(lexicon)
        self._splitter = FaultSplitter(lexicon)
        self._troubles = Troubles(lexicon, self._model)
        self.crew_words = CrewWords(lexicon, self._model.languages)
        self.subjects = Subjects(lexicon)
        self._cues = lexicon.book("cues")
        self._neutral = lexicon.words("language", "neutral")

        self._fault = self._model.heads.index(FAULT)
        self._categories = columns(self._model, FAULT)
        self._in_use = frozenset(self._categories if categories is None else categories)
        self._untaught = tuple(sorted(self._in_use - self._categories.keys()))
        self._intents = {Intent(name): column for name, column in columns(self._model, INTENT).items()}

    def read(self, text: str) -> Reading:
        if (quoted := self._canned.tapback(text)) is not None:
            return Reading(tapback=quoted, danger=self._read_words(quoted).danger)
        if is_friendly_emoji(text):
            return Reading(intent=Intent.THANKS)
        return self._read_words(text)

    def place_in_answer(self, text: str) -> Where | None:
        """The place in an answer to "where is it?", where less is needed to count as one."""
        shown = numbers.hide_contacts(text)
        words = split(shown)
        keys = [word.key for word in words]
        if self._canned.auto_reply(keys):
            return None
        sites = self._locator.find(shown, words, is_answer=True)
        if not sites:
            return self._locator.loose_answer(shown, words)
        meant = self._retractions.correction(words, keys, sites).sites
        site = best(self._senders.find(words, keys, meant).other_sites)
        if site is None or (site.precision is Precision.NAME and len(words) > _LONGEST_ANSWER_AROUND_NAME):
            return None
        return site.where

    def _read_words(self, typed: str) -> Reading:
        shown = numbers.hide_contacts(typed)
        words = split(shown)
        keys = [word.key for word in words]
        auto_reply = self._canned.auto_reply(keys)
        if not (auto_reply and auto_reply.is_certain) and (opt_outs := self._opt_outs.find(words, keys)):
            return self._read_around(opt_outs, typed, shown, words, keys)
        if auto_reply is None:
            return self._interpret(typed, self._take_apart(shown, words, keys, ()))
        # A person can use a stock phrase too, so whatever else the text says is still heard.
        for first, stop in auto_reply.stock_phrases:
            keys[first:stop] = [""] * (stop - first)
        reading = self._interpret(typed, self._take_apart(shown, words, keys, auto_reply.stock_phrases))
        if auto_reply.is_certain:
            is_human = self._troubles.danger(keys, None) is not None
        else:
            is_human = bool(reading.danger or reading.sure or reading.needs)
        return reading if is_human else Reading(categories=reading.categories)

    def _read_around(
        self, opt_outs: Sequence[OptOut], typed: str, shown: str, words: list[Word], keys: list[str]
    ) -> Reading:
        """The request sounds like despair or harassment to the classifier, so only the other words are judged."""
        whole = self._interpret(typed, self._take_apart(shown, words, keys, ()))
        if whole.command:
            return whole
        rest = self._interpret(typed, self._take_apart(shown, words, keys, [opt_out.span for opt_out in opt_outs]))
        return replace(
            rest,
            language=whole.language,
            command=Command.STOP if any(opt_out.is_outright for opt_out in opt_outs) else None,
            faults=tuple(fault for fault in rest.faults if fault.where and fault.words),  # not "about the pothole"
        )

    def _take_apart(self, shown: str, words: list[Word], keys: list[str], ignored: Sequence[Span]) -> _Text:
        sites = self._locator.find(shown, words)
        places = [site.span for site in sites]
        corrects, meant, denied = self._retractions.correction(words, keys, sites)
        details, meant = self._senders.find(words, keys, meant)
        clauses = self._clauses.split(words, places)
        scored = positions_outside(len(words), [*places, *denied, *ignored])
        scores = score(self._model, self._cues, [keys[at] for at in scored], scored, clauses)
        circumstances = self._circumstances.find(shown, words, keys, places)
        text = _Text(shown, words, keys, clauses, meant, corrects, scored, scores, circumstances, details)
        return self._cut_private_clauses(text, places)

    def _cut_private_clauses(self, text: _Text, places: Sequence[Span]) -> _Text:
        """Free a fault from a private clause that it runs into: "pothole at 9 Ash St cant pay my rent"."""
        private = self._private(text, self._troubles.needs(text.scores), None)
        clauses = [
            piece
            for at, clause in enumerate(text.clauses)
            for piece in (self._clauses.cut_at_seams(text.keys, clause, places) if at in private else [clause])
        ]
        if clauses == text.clauses:
            return text
        scores = score(self._model, self._cues, [text.keys[at] for at in text.scored], text.scored, clauses)
        # A need or a danger that only the uncut clause shows must not be lost.
        scores = replace(scores, best_part=list(map(max, scores.best_part, text.scores.best_part)))
        leftovers = [
            clause
            for clause, margins in zip(clauses, scores.clauses, strict=True)
            if clause not in text.clauses and margins[self._fault] <= _FAULT and not any(map(clause.overlaps, places))
        ]
        return replace(text, clauses=clauses, scores=scores, withheld=[*text.withheld, *leftovers])

    def _private(self, text: _Text, needs: Sequence[Need], danger: Danger | None) -> set[int]:
        withheld = {at for at, clause in enumerate(text.clauses) if any(map(clause.overlaps, text.withheld))}
        return withheld | self._troubles.private_clauses(text.keys, text.clauses, text.scores, needs, danger)

    def _interpret(self, typed: str, text: _Text) -> Reading:
        keys, scores = [text.keys[at] for at in text.scored], text.scores
        command, named_language = self._commands.find(text.keys)
        is_prose = command is None and not all(map(str.isdecimal, keys))
        danger = self._troubles.danger(text.keys, scores if is_prose else None)
        withdraws = is_prose and not (danger or text.corrects) and self._retractions.withdraws(text.keys, text.clauses)
        needs = self._troubles.needs(scores) if is_prose else ()
        intent = self._intent(text) if is_prose and not (danger or needs) else None

        has_troubles = bool(needs or danger)
        private = self._private(text, needs, danger)
        kept = self._clauses_for_crew(text, private, has_troubles)
        site = None if command else best(text.sites)
        # The children of "no food for my kids" say nothing about the pothole.
        whole = self._fault_in(text, kept, site, [text.clauses[at] for at in kept] if has_troubles else text.clauses)
        is_report = is_prose and not withdraws and self._is_report(text, intent)
        is_answer = not (danger or withdraws or text.corrects)
        return Reading(
            language=named_language or self._language(keys, scores),
            danger=danger,
            command=command,
            intent=intent,
            faults=tuple(self._faults(text, kept, whole)) if is_report else (),
            categories=whole.categories if typed.strip() else (),
            fault_words=whole.words,
            where=whole.where,
            risks=whole.risks,
            corrects=text.corrects,
            withdraws=withdraws,
            another=text.circumstances.is_another,
            same=None if danger else self._answers.same(text.keys),
            needs=needs,
            traits=self._troubles.traits(keys),
            agrees=self._answers.agrees(typed, text.keys, intent is Intent.NOT_FIXED) if is_answer else None,
            number=numbers.whole_number(typed),
            refs=numbers.refs(typed),
            bare_refs=numbers.bare_refs(text.words[at] for at in text.scored),
        )

    def _intent(self, text: _Text) -> Intent | None:
        margin, intent = max((text.scores.whole[column], intent) for intent, column in self._intents.items())
        if intent is Intent.DONE and text.shown.rstrip().endswith("?"):
            intent = Intent.STATUS
        if text.circumstances.persists and not (intent is Intent.STATUS and margin > _INTENT):
            return Intent.NOT_FIXED
        if intent is Intent.NOT_FIXED and self._answers.is_unsure(text.keys):
            return None
        return intent if margin > _INTENT else None

    def _is_report(self, text: _Text, intent: Intent | None) -> bool:
        whole = text.scores.whole
        margin = whole[self._fault]
        if intent in (Intent.DONE, Intent.STATUS) and not text.sites and whole[self._intents[intent]] > max(margin, 0):
            return False  # "the graffiti is gone" names a fault without reporting one
        return margin > _FAULT or text.scores.best_part[self._fault] > _FAULT_IN_PART

    def _clauses_for_crew(self, text: _Text, private: set[int], has_troubles: bool) -> list[int]:
        """Beside a need or a danger, only the clauses that are plainly about the fault or its place."""
        return [
            at
            for at, clause in enumerate(text.clauses)
            if at not in private
            if not has_troubles
            or text.scores.clauses[at][self._fault] > _FAULT
            or any(clause.overlaps(site.span) for site in text.sites)
        ]

    def _faults(self, text: _Text, kept: Sequence[int], whole: Fault) -> Iterator[Fault]:
        parts = self._splitter.split(
            text.keys,
            {at: text.clauses[at] for at in kept},
            {at for at in kept if text.scores.clauses[at][self._fault] > _FAULT},
            text.sites,
            lambda clauses: _clear_leader(self._ranked(text, clauses)),
        )
        if len(parts) == 1 or text.corrects:
            yield whole
            return
        fault = whole
        for at, part in enumerate(parts):
            # A part with no place shares the next one ("pothole and graffiti at..."), or else the one before.
            site = next((best(other.sites) for other in (*parts[at:], *reversed(parts[:at])) if other.sites), None)
            if part.states_fault:
                fault = self._fault_in(text, part.clauses, site, [text.clauses[clause] for clause in part.clauses])
            elif site and fault.where:
                fault = replace(fault, where=site.where, words=fault.words.replace(fault.where.typed, site.where.typed))
            yield fault

    def _fault_in(self, text: _Text, clauses: Sequence[int], site: Site | None, context: Sequence[Span]) -> Fault:
        ranked = self._ranked(text, clauses)
        offered = [name for _, name in ranked if name in self._in_use]
        spans = [text.clauses[at] for at in clauses]
        return Fault(
            categories=(*offered, *self._untaught)[:3],
            sure=_clear_leader(ranked) in self._in_use,
            words=self._clauses.excerpt(text.shown, text.words, spans) if text.words else "",
            where=site.where if site else None,
            risks=text.circumstances.risks(context),
            indoors=text.circumstances.is_indoors(context),
        )

    def _ranked(self, text: _Text, clauses: Sequence[int]) -> list[tuple[float, str]]:
        return self._rank_categories(text.scores, [text.scores.passages[at] for at in clauses])

    def _rank_categories(self, scores: Scores, passages: Sequence[Span]) -> list[tuple[float, str]]:
        """People name the fault first and its surroundings after, so early words count for more."""
        rows = [at for passage in passages for at in range(*passage)]
        by_word = scores.by_word[rows] if rows else scores.by_word
        emphasis = _HALF_EMPHASIS / (_HALF_EMPHASIS + np.arange(len(by_word), dtype=np.float32))
        totals = np.asarray(emphasis @ by_word, np.float32)
        totals[TOWN_ENERGY] = emphasis**2 @ by_word[:, TOWN_ENERGY]
        margins = self._model.margins(totals[None])[0].tolist()
        return sorted(((margins[column], name) for name, column in self._categories.items()), reverse=True)

    def _language(self, keys: Sequence[str], scores: Scores) -> str | None:
        if all(key in self._neutral or not key.isalpha() for key in keys) or 2 * scores.totals[FAMILIAR] < len(keys):
            return None
        likelihoods = scores.totals[len(self._model.heads) : FAMILIAR].tolist()
        (lead, language), (second, _) = sorted(zip(likelihoods, self._model.languages, strict=True), reverse=True)[:2]
        return language if lead - second >= _LANGUAGE_LEAD else None


def _clear_leader(ranked: Sequence[tuple[float, str]]) -> str | None:
    (first, category), (second, _) = ranked[:2]
    return category if first - second >= _SURE_LEAD else None
