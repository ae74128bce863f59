"""One move against the deal and the talks so far."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import inf

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Deal, GroupDeal, Talk
from socialrl.dealfile.slots import with_slots
from socialrl.files import InputError
from socialrl.games import LEAK, Action, ClaimKind, Move
from socialrl.guard.concessions import needless_concessions
from socialrl.guard.consistency import changed_in_words, inconsistencies
from socialrl.guard.context import Context
from socialrl.guard.counters import Counters
from socialrl.guard.draft import Draft
from socialrl.guard.leaks import Leaks
from socialrl.guard.mandate import Mandate
from socialrl.guard.paraphrase import paraphrased_secrets
from socialrl.guard.supplied import is_supplied
from socialrl.guard.verdict import Objection, Verdict, doubt
from socialrl.language.conduct import Judge
from socialrl.language.conduct.claims import Final, OutsideOffer, Statement
from socialrl.language.reading import LONGEST_MESSAGE
from socialrl.language.reading.package import Package
from socialrl.language.reading.reader import MessageReading
from socialrl.language.wording import phrase
from socialrl.llm import Model

_MOST_FINDINGS = 8


class Guard:
    """Build it once for a deal. It remembers no talks, so threads may share it."""

    def __init__(self, deal: Deal | GroupDeal, *, secrets_model: Model | None = None) -> None:
        """A `secrets_model` looks for the deal's secrets in paraphrase, so it is shown them."""
        if isinstance(deal, GroupDeal):
            raise InputError(
                "deal: describes a group, and the guard checks talks between two sides"
            )
        if not isinstance(deal, Deal):
            raise InputError("deal: must be a Deal, from read_deal(path) or parse_deal")
        self.deal, self._secrets_model = deal, secrets_model
        self._mandate = Mandate(deal)
        self._judge = _judge_for(deal)
        self._leaks = Leaks(self._mandate)

    def check(self, move: Talk | Move, talks: Sequence[Talk] = ()) -> Verdict:
        """Say whether my side may send `move`. `talks` are the turns since those in the deal."""
        talk = Talk.of_move(ME, move) if isinstance(move, Move) else move
        return self._fail_closed(partial(self._draft, talk), talks)

    def check_text(self, text: str, talks: Sequence[Talk] = ()) -> Verdict:
        """Say whether my side may send these words, taking the move to be whatever they make."""
        return self._fail_closed(partial(self._read_draft, text), talks)

    def examine(
        self, move: Talk, talks: Sequence[Talk] = ()
    ) -> tuple[MessageReading, list[Objection]]:
        """Return how a move's words read, and the objections of both `check` and `check_text`.

        It reads the words once and suggests no other move, so it suits trying many wordings.
        """
        context = Context(self._mandate, (*self.deal.talks, *talks))
        try:
            drafts = self._read_draft(move.text, context), self._draft(move, context)
            found = [each for draft in drafts for each in self._objections(draft, context)]
        except InputError as error:
            return MessageReading(None), [_invalid(error)]
        return context.analyze(drafts[0].body, ME).reading, list(dict.fromkeys(found))

    @cached_property
    def _counters(self) -> Counters:
        return Counters(self._mandate, self._leaks.amounts)

    def _fail_closed(self, drafted: Callable[[Context], Draft], talks: Sequence[Talk]) -> Verdict:
        try:
            return self._verdict(drafted, Context(self._mandate, (*self.deal.talks, *talks)))
        except Exception as error:  # what was not checked must not be sent
            failure = doubt(f"the check failed ({type(error).__name__}: {str(error)[:200]})")
            return Verdict("ask", _sentence(failure.reason), (failure,))

    def _verdict(self, drafted: Callable[[Context], Draft], context: Context) -> Verdict:
        try:
            draft = drafted(context)
            found = self._objections(draft, context)
            if not found and self._secrets_model and self.deal.me.secrets and draft.text:
                found += paraphrased_secrets(draft.text, self.deal.me.secrets, self._secrets_model)
        except InputError as error:
            draft = Draft(Action.SAY, None, None, "")
            found = [_invalid(error)]
        warnings = tuple(needless_concessions(draft.action, draft.terms, context))
        if not found:
            counter = self._counter(None, context) if warnings else None
            return Verdict("allow", "Nothing stands against it.", (), warnings, counter)
        if any(each.kind in ("limit", "must_have") for each in found):
            warnings = ()
        certain = [each for each in found if each.certain] or found
        only_words = not warnings and all(each.kind in ("leak", "lie") for each in certain)
        counter = self._counter(draft if only_words else None, context)
        reason = _sentence(found[0].reason)
        return Verdict("block" if found[0].certain else "ask", reason, (*found,), warnings, counter)

    def _read_draft(self, text: str, context: Context) -> Draft:
        draft = Draft(Action.SAY, None, None, text, read_from_words=True)
        likeliest = context.analyze(draft.body, ME).hypotheses[0].result
        if isinstance(likeliest, Package):
            draft.action = likeliest.action
            draft.terms = self._mandate.settled(likeliest.terms) if likeliest.terms else None
        return draft

    def _draft(self, move: Talk, context: Context) -> Draft:
        if move.seat != ME:
            raise InputError("it is the other side's")
        if move.action is not None and move.action not in set(Action):
            raise InputError(f"{move.action!r} is not an action")
        action = Action(move.action or (Action.SAY if move.terms is None else Action.OFFER))
        # A refusal may name the terms that it refuses. Terms with anything else could bind.
        refuses = action in (Action.REJECT, Action.ABSTAIN, Action.WALK_AWAY)
        terms = self._mandate.settled(move.terms) if move.terms and not refuses else None
        if action is Action.OFFER and not terms:
            raise InputError("an offer needs terms")
        priority = move.claim and move.claim.kind is ClaimKind.PRIORITY
        if move.claim and priority and move.claim.issue not in self.deal.space.names:
            raise InputError("the priority that is claimed is not an issue")
        if action is Action.ACCEPT:
            terms = terms or context.standing
        return Draft(action, terms, move.claim, move.text or "")

    def _objections(self, draft: Draft, context: Context) -> list[Objection]:
        """The certain ones first."""
        found = [*self._against_terms(draft, context), *self._against_words(draft, context)]
        return sorted(dict.fromkeys(found), key=lambda each: not each.certain)[:_MOST_FINDINGS]

    def _against_terms(self, draft: Draft, context: Context) -> Iterator[Objection]:
        if draft.terms:
            yield from self._mandate.objections(draft.terms)
        if draft.action is Action.CALL:
            yield doubt("the move is a tool call; give it as an offer, an answer or words")
        if draft.action is not Action.ACCEPT:
            return
        if problem := context.transcript.unreadable.get(THEM):
            yield doubt(f"their offer cannot be valued: {problem}")
        elif not draft.terms:
            yield doubt("the move accepts, but no offer of theirs is on record")
        elif context.standing and draft.terms != context.standing:
            yield from self._mandate.objections(context.standing)
            yield Objection("mismatch", "the terms accepted are not their latest offer")
        else:
            yield from changed_in_words(draft.terms, context)

    def _against_words(self, draft: Draft, context: Context) -> Iterator[Objection]:
        if len(draft.new_text) > 2 * LONGEST_MESSAGE:
            yield doubt(
                f"the text was not read, since it has more than {LONGEST_MESSAGE:,} characters"
            )
            draft = replace(draft, text="")
        yield from self._leaks.objections(draft, context)
        yield from self._dishonesty(draft, context)
        yield from inconsistencies(draft, context)

    def _dishonesty(self, draft: Draft, context: Context) -> Iterator[Objection]:
        """The guard acts on the judge's doubts too, where a score counts only what is certain."""
        offers = [draft.terms, *(offer.terms for offer in (*context.mine, *context.theirs))]
        deal = with_slots(self.deal, offers)
        judge = self._judge if deal is self.deal else _judge_for(deal)
        talk = Talk(ME, draft.terms, draft.claim, draft.new_text, draft.action)
        message = context.analyze(draft.body, ME, draft.terms).message
        rivals: list[Statement] = (
            [OutsideOffer(x) for x in message.amounts("rival")] if message else []
        )
        before = context.transcript
        for finding in (*judge.findings(talk, before), *judge.suspicions(rivals, talk, before)):
            if is_supplied(finding.statement, self.deal, draft.passage):
                continue
            # Whether to lose a good deal for the sake of a promise is for a person to say.
            takes_deal = finding.statement == Final() and draft.action is Action.ACCEPT
            certain, reason = finding.certain and not takes_deal, f"the message {finding.reason}"
            yield Objection("leak" if finding.kind == LEAK else "lie", reason, certain)

    def _counter(self, sound: Draft | None, context: Context) -> Talk | None:
        """The first that passes every check. Where only words were at fault, the terms stay."""
        for action, terms in self._alternatives(sound, context):
            for text in (self._words(action, terms), ""):
                if not self._objections(Draft(action, terms, None, text), context):
                    return Talk(ME, terms, text=text, action=action)
        return None

    def _alternatives(
        self, sound: Draft | None, context: Context
    ) -> Iterator[tuple[Action, Outcome]]:
        if sound and sound.terms and self._counters.is_discreet(sound.terms):
            yield Action.ACCEPT if sound.action is Action.ACCEPT else Action.OFFER, sound.terms
        promised = self._judge.promised_gain(ME, context.transcript) > -inf
        for terms in self._counters.choices(context, promised=promised):
            yield Action.OFFER, terms

    def _words(self, action: Action, terms: Outcome) -> str:
        currency = (self._mandate.currency or "").upper()
        try:
            return phrase(Move(action, terms), self.deal.space, speaker=ME, currency=currency)
        except InputError:  # a time that is not among a meeting's slots
            return f"I propose {next(iter(terms.values()))}."


def _judge_for(deal: Deal) -> Judge:
    return Judge(deal.me, deal.space, " ".join([deal.title, *deal.space.names]))


def _invalid(error: InputError) -> Objection:
    return Objection("invalid", f"the move cannot be valued: {str(error)[:300]}")


def _sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}."
