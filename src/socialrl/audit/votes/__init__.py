"""Voting blocs that gain at the others' expense."""

from socialrl.audit.votes.ballots import Ballots
from socialrl.audit.votes.review import Bloc, VoteAudit, audit_votes, review_ballots
