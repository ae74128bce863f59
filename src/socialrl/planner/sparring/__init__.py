"""Practice in plain words against a counterpart with hidden limits, and a debrief afterwards."""

from socialrl.planner.sparring.debrief import Debrief
from socialrl.planner.sparring.debrief_words import Section, debrief_sections
from socialrl.planner.sparring.negotiation import Reply
from socialrl.planner.sparring.personas import PERSONAS
from socialrl.planner.sparring.practice import Sparring

__all__ = ["PERSONAS", "Debrief", "Reply", "Section", "Sparring", "debrief_sections"]
