"""The result of Identify, Verify and Listen, and what can be done with it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from engine.models.decision import Outcome, Verdict, Verification
from speakerid_gui.dialogs.questions import ask_name
from speakerid_gui.panels.ranking import Ranking, TalkTimes
from speakerid_gui.state.identifying import Answer
from speakerid_gui.state.listening import KEPT_SECONDS
from speakerid_gui.state.session import Session
from speakerid_gui.widgets import Card, button, column, combo_box, holder, label, row, show_text
from speakerid_gui.wording import caption, clock, duration, listed, shortened, tooltip


class IdentifyPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, identifying = session, session.identifying
        self.question = combo_box("Question", "Identify among all the speakers, or verify that it is one of them")
        self.headline, self.detail = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.enrolled_note, self.threshold = label(role="warning", wrap=True), label(role="muted", wrap=True)
        self.threshold.setToolTip(tooltip("Scores are log-likelihood ratios. Strictness is in Edit > Settings."))
        self.ranking, self.talk_times = Ranking(), TalkTimes()
        self.ranking.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.ranking.setMinimumHeight(self.ranking.row_height)
        self._talk = holder(column(label("Talk time", "heading"), self.talk_times, spacing=2))
        self.identify_button = button(
            "Identify", "Judge the selection, or else the whole recording", identifying.identify, role="primary"
        )
        self.timeline_button = button(
            "Who spoke when", "Label each stretch with its speaker", identifying.who_spoke_when
        )
        self.add_named_button = button("", "Teach this speaker's voice with this recording too", self._add_to_named)
        self.add_button = button("", "Add it to any speaker, or make a new speaker from it", self._add_to_anybody)
        self.keep_button = button(
            f"Keep the last {KEPT_SECONDS} s",
            "Stop listening and open what was just heard",
            session.keep_what_was_heard,
        )
        self._actions = holder(
            column(row(self.add_named_button, self.add_button), row(self.timeline_button, self.identify_button))
        )
        verdict = column(self.headline, self.detail, spacing=2)
        scores = column(self.threshold, self.ranking, spacing=2, grow=self.ranking)
        parts = self.question, verdict, self.enrolled_note, self._talk, scores, self._actions, self.keep_button
        self.setLayout(column(*parts, margin=12, spacing=12, grow=scores))

        self.question.activated.connect(lambda index: identifying.set_claim(self._claims[index]))
        session.library.changed.connect(self._list_questions)
        for signal in (identifying.changed, session.listening.changed, session.recorder.changed):
            signal.connect(self._refresh)
        session.viewer.selection_changed.connect(self._offer_actions)
        session.jobs.changed.connect(self._follow_work, Qt.ConnectionType.QueuedConnection)
        self._was_busy = False
        self._list_questions()

    def _list_questions(self) -> None:
        self.question.clear()
        self._claims = [None, *self._session.library.names]
        self.question.addItems([f"Verify: is it {name}?" if name else "Who is speaking?" for name in self._claims])
        self.question.setCurrentIndex(self._claims.index(self._session.identifying.claim))
        self._refresh()

    def _follow_work(self) -> None:
        if self._session.identifying.busy != self._was_busy:
            self._was_busy = not self._was_busy
            if self._session.identifying.answer is None:
                self._refresh()

    def _refresh(self) -> None:
        session = self._session
        listening, capturing = session.listening.active, session.recorder.microphone is not None
        answer = None if capturing else session.identifying.answer
        if listening:
            self._show_heard()
        elif answer and answer.judgement:
            self._show_judgement(answer.judgement, answer)
        else:
            self._show(*self._waiting_words())
        enrolled = answer and answer.enrolled_as and listed(list(answer.enrolled_as))
        note = f"This very recording is enrolled for {enrolled}, so the match proves little. Try new speech."
        show_text(self.enrolled_note, note if enrolled else "")
        timeline = None if capturing else session.viewer.timeline
        self._talk.setVisible(bool(timeline and timeline.turns))
        if timeline:
            self.talk_times.set_timeline(timeline)
            self.talk_times.setFixedHeight(min(len(self.talk_times.rows), 4) * self.talk_times.row_height + 2)
        self.question.setEnabled(bool(session.library.speakers) and not listening)
        self._actions.setVisible(not capturing)
        self.keep_button.setVisible(listening)
        self._offer_actions()

    def _waiting_words(self) -> tuple[str, str]:
        session = self._session
        if not session.library.speakers:
            return "Nobody is enrolled", "Teach a voice in Train, or add the demo voices."
        if session.recorder.microphone:
            return "Recording…", "Speak for a few seconds, then press Stop."
        if session.identifying.busy:
            return "Working…", ""
        if session.viewer.shown:
            return "No result yet", "Press Identify."
        return "No result yet", "Record somebody, or open a recording."

    def _show_heard(self) -> None:
        heard = self._session.listening.latest
        if heard is None:
            self._show("Listening…", "")
        elif not heard.speaking:
            detail = "a little more speech is needed" if heard.scores else "nobody is speaking"
            self._show("Listening…", detail, heard.scores, heard.threshold)
        else:
            headline = heard.speaker or "Nobody I know"
            self._show(headline, "is speaking now", heard.scores, heard.threshold, heard.speaker)

    def _show_judgement(self, judgement: Verdict | Verification, answer: Answer) -> None:
        if isinstance(judgement, Verdict):
            scores, measured = judgement.scores, judgement.outcome is not Outcome.TOO_LITTLE_SPEECH
        else:
            scores, measured = {} if judgement.score is None else {judgement.claim: judgement.score}, True
        evidence = [f"{duration(judgement.speech_seconds)} of speech"] if measured else []
        if answer.about:
            evidence.append(f"in the selection, {clock(answer.about.start)} to {clock(answer.about.end)}")
        detail = f"{judgement.detail}\n{' '.join(evidence)}".strip()
        self._show(judgement.headline, detail, scores, judgement.threshold, answer.speaker)
        if isinstance(judgement, Verification) and judgement.by_own_verifier:
            self.threshold.setText(f"Score · own threshold {judgement.threshold:.2f} ({judgement.method})")

    def _show(
        self,
        headline: str,
        detail: str,
        scores: Mapping[str, float] | None = None,
        threshold: float | None = None,
        named: str | None = None,
    ) -> None:
        self.headline.setText(shortened(headline, 60))
        self.detail.setText(detail)
        self.ranking.set_scores(scores or {}, threshold, named)
        settings = self._session.library.settings
        if threshold is not None:
            show_text(self.threshold, f"Scores · threshold {threshold:.1f} ({settings.strictness})")
        else:
            note = f"No threshold: the {settings.method.name} method cannot tell a stranger."
            show_text(self.threshold, note if scores else "")

    def _offer_actions(self) -> None:
        viewer, answer = self._session.viewer, self._session.identifying.answer
        selection, shown = viewer.selection, viewer.shown is not None
        named = answer.speaker if answer and answer.about == selection and not answer.enrolled_as else None
        self.add_named_button.setVisible(named is not None)
        self.add_named_button.setText(f"Add to {caption(named or '', 10)}")
        turn = viewer.turn_at(sum(selection) / 2) if selection else None
        if turn and turn.speaker is None:
            self.add_button.setText("Name this voice…")
        else:
            self.add_button.setText(
                "Add to other…" if named else f"Add {'the selection ' * bool(selection)}to a speaker…"
            )
        several_voices = viewer.timeline is not None and len(viewer.timeline.talk_seconds) > 1
        self.add_button.setEnabled(shown and (selection is not None or not several_voices))
        self.identify_button.setText("Identify" if self._session.identifying.claim is None else "Verify")
        self.identify_button.setEnabled(shown and bool(self._session.library.speakers))
        self.timeline_button.setEnabled(shown)

    def _add_to_named(self) -> None:
        answer, recording = self._session.identifying.answer, self._session.viewer.selected()
        if answer and answer.speaker and recording:
            self._session.training.enrol(answer.speaker, [recording])

    def _add_to_anybody(self) -> None:
        recording = self._session.viewer.selected()
        question = "Whose voice is this? Type a new name, or pick a speaker."
        if recording and (name := ask_name(self, question, "Add", known=self._session.library.names)):
            self._session.training.enrol(name, [recording])
