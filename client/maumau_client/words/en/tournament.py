"""The tournament and the projector."""

TEXTS = {
    "tournament.none": "No tournament is open.",
    "tournament.open": "A tournament is open. Entered: {count}.",
    "tournament.open_at": "A tournament starts at {at} players. Entered: {count}.",
    "tournament.running": "The tournament is in stage {stage}.",
    "tournament.final": "The tournament's final is on!",
    "tournament.cancelled": "The tournament was called off.",
    "tournament.champion": "{name} is the champion!",
    "tournament.champion.you": "You are the champion!",
    "tournament.entered": "You are in.",
    "tournament.invitation": "A tournament has opened! Press E to enter, or U to look.",
    "tournament.opener": "{name} starts it.",
    "tournament.plan": "Tables of up to {size}, {rounds} a stage, {preset}.",
    "tournament.ranking": "Fewest points rank first, then most wins, then the lot.",
    "tournament.stage": "Stage {stage}: top {through} of each",
    "tournament.final_stage": "Last stage",
    "tournament.columns": "pts won",
    "tournament.done": "done",
    "moment": "{name} at {table}!",
    "moment.win": "{name} wins at {table}",
    "moment.wish_finish": "{name} goes out on {card} at {table}: double points!",
    "moment.missed_call": "{name} forgets {call} at {table} and draws {count}!",
    "moment.chain": "{name} stretches the chain of {ranks} to {count} at {table}!",
    "moment.champion": "{name} is the champion!",
    "wall.download": "No client? http://{address}/",
    "wall.points": "{count} pts",
    "wall.wins": "{count} won",
    "wall.empty": "No table is playing yet.",
    "wall.page": "page {page} of {pages}",
    "tournament.waiting": (
        "The tournament starts when the running rounds have ended. Entered: {count}."
    ),
    "tournament.mid_round": "Still in a round: {names}.",
    "tournament.league": "A league of {count} stages.",
    "tournament.league.1": "A league of one stage.",
    "tournament.league_running": "The league is in stage {stage} of {stages}.",
    "tournament.bots_fill": "Bots fill the tables.",
    "tournament.ranking.wins": "Most wins rank first, then fewest points, then the lot.",
    "tournament.ranking.league": (
        "A stage scores the share of your table that you beat, 0 to 100. Ties go to most wins, "
        "then fewest points, then who entered first."
    ),
    "tournament.standing": "{rank}. {name}: score {score}, wins {wins}, points {points}.",
    "tournament.withdrawn": "withdrawn",
    "confirm.leave_league": (
        "Leave the league? You keep your score, and get none for the stages that you miss."
    ),
}
