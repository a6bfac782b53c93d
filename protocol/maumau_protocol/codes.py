"""Every code and verb on the wire. docs/protocol.md explains each.

mypy holds our own programs to these lists, and the tests check that each value has its texts. The
codec lets other values through, since a newer peer may know more: whoever receives a code needs a
fallback for one that is not listed here.
"""

from typing import Literal

# A round

Phase = Literal["play", "again", "drawn", "answer_draw", "answer_skip"]
DrawReason = Literal["turn", "penalty", "last_card", "missed_call"]
LastCard = Literal["wins", "goes_out", "cannot_win", "call_owed"]
WhyNot = Literal[
    "no_match", "wished_suit", "demanded_rank", "not_on_wish", "not_an_answer", "only_drawn_card"
]
HintReason = Literal[
    "nothing_fits",
    "save_it",
    "goes_out",
    "answers",
    "smaller_hand",
    "set",
    "only_card",
    "stops_next",
    "hurts_next",
    "saves_wild",
    "next_lacks",
    "can_follow",
    "best_hand",
    "jump_in",
]

# A table

TableVerb = Literal[
    "pause",
    "resume",
    "call_off",
    "shuffle",
    "lock",
    "unlock",
    "pass_host",
    "let_in",
    "learning",
    "no_learning",
    "split",
]
ManagedVerb = Literal[TableVerb, "give_up"]
PresenceChange = Literal[
    "joined",
    "left",
    "removed",
    "given_up",
    "called_away",
    "moved",
    "dropped",
    "returned",
    "timed_out",
    "stand_in",
    "back",
    "host",
    "back_to_zero",
    "out_of_match",
]
TableState = Literal["waiting", "playing", "paused"]

# The party

TournamentState = Literal["open", "running", "over", "cancelled"]
MomentKind = Literal["win", "wish_finish", "match", "champion", "penalty", "missed_call", "chain"]
AwardKind = Literal[
    "comeback",
    "chain",
    "hit",
    "dealt_out",
    "drawn",
    "near_misses",
    "missed_calls",
    "wishes",
    "skipped",
    "rounds",
]
NoticeCode = Literal[
    "saving_stopped", "saving_resumed", "removed", "table_crashed", "muted", "unmuted"
]

# Saying no

ByeCode = Literal[
    "bad_frame",
    "bad_name",
    "bad_token",
    "banned",
    "encrypted_only",
    "ended",
    "hello_first",
    "kicked",
    "moved",
    "name_taken",
    "not_organiser",
    "proof_needed",
    "server_full",
    "shutdown",
    "silent",
    "standby",
    "taken_over",
    "too_fast",
    "too_large",
    "too_many_connections",
    "too_many_tries",
    "too_slow",
    "wrong_code",
    "wrong_password",
    "wrong_version",
]
RefusalCode = Literal[
    "already_at_table",
    "already_drew",
    "already_greeted",
    "answer_or_pass",
    "bad_chat",
    "bad_demand",
    "bad_settings",
    "bad_swap",
    "bad_table_name",
    "cannot_pass",
    "does_not_fit",
    "must_follow",
    "must_play",
    "muted",
    "no_call_owed",
    "no_demand_card",
    "no_hints",
    "no_sets",
    "no_such_action",
    "no_such_level",
    "no_such_player",
    "no_such_preset",
    "no_such_reaction",
    "no_such_round",
    "no_such_table",
    "no_swap_card",
    "no_tournament",
    "no_wish_card",
    "nobody_to_catch",
    "not_a_set",
    "not_alone",
    "not_at_table",
    "not_entered",
    "not_held",
    "not_host",
    "not_in_round",
    "not_opener",
    "not_organiser",
    "not_paused",
    "not_seated",
    "not_your_turn",
    "not_yourself",
    "nothing_to_draw",
    "only_drawn_card",
    "only_same_rank",
    "pause_used",
    "paused",
    "removed_from_table",
    "round_over",
    "round_running",
    "server_error",
    "stale",
    "table_locked",
    "timed_out",
    "too_fast",
    "too_few_cards",
    "too_few_players",
    "too_many_bots",
    "too_many_tables",
    "tournament_exists",
    "tournament_full",
    "tournament_reserved",
    "tournament_running",
    "tournament_table",
    "unknown_request",
    "which_table",
    "wish_needed",
]
# An organiser command can also be answered with a RefusalCode.
DeclinedCode = Literal[
    "unknown_word",
    "no_such_name",
    "needs_argument",
    "bad_text",
    "mid_round",
    "shared_address",
    "own_result",
    "offline",
    "not_saving",
    "results_wait",
    "still_playing",
    "contest_running",
    "too_few_to_split",
    "list_full",
    "no_standby",
    "standby_behind",
    "hand_over_failed",
]
