"""The tournament and the projector."""

TEXTS = {
    "tournament.none": "Es ist kein Turnier offen.",
    "tournament.open": "Ein Turnier ist offen. Angemeldet: {count}.",
    "tournament.open_at": "Ein Turnier startet bei {at} Personen. Angemeldet: {count}.",
    "tournament.running": "Das Turnier ist in Stufe {stage}.",
    "tournament.final": "Das Finale des Turniers läuft!",
    "tournament.cancelled": "Das Turnier wurde abgesagt.",
    "tournament.champion": "{name} gewinnt das Turnier!",
    "tournament.champion.you": "Du gewinnst das Turnier!",
    "tournament.entered": "Du bist dabei.",
    "tournament.invitation": "Ein Turnier ist offen! Drück E zum Mitmachen oder U zum Ansehen.",
    "tournament.opener": "{name} startet es.",
    "tournament.plan": "Tische bis {size} Personen, {rounds} pro Stufe, {preset}.",
    "tournament.ranking": "Vorn liegt, wer weniger Punkte hat, dann mehr Siege, dann das Los.",
    "tournament.stage": "Stufe {stage}: je {through} weiter",
    "tournament.final_stage": "Letzte Stufe",
    "tournament.columns": "Pkt Sg",
    "tournament.done": "fertig",
    "moment": "{name} an {table}!",
    "moment.win": "{name} gewinnt an {table}",
    "moment.wish_finish": "{name} gewinnt an {table} mit {card}: doppelte Punkte!",
    "moment.missed_call": "{name} vergisst {call} an {table} und zieht {count}!",
    "moment.chain": "{name} verlängert die Kette der {ranks} auf {count} ({table})!",
    "moment.champion": "{name} gewinnt das Turnier!",
    "wall.download": "Kein Client? http://{address}/",
    "wall.points": "{count} Pkt",
    "wall.wins": "{count} gewonnen",
    "wall.empty": "Noch spielt kein Tisch.",
    "wall.page": "Seite {page} von {pages}",
    "tournament.waiting": (
        "Das Turnier startet, wenn die laufenden Runden zu Ende sind. Angemeldet: {count}."
    ),
    "tournament.mid_round": "Noch in einer Runde: {names}.",
    "tournament.league": "Eine Liga mit {count} Stufen.",
    "tournament.league.1": "Eine Liga mit einer Stufe.",
    "tournament.league_running": "Die Liga ist in Stufe {stage} von {stages}.",
    "tournament.bots_fill": "Bots füllen die Tische.",
    "tournament.ranking.wins": "Vorn liegt, wer mehr Siege hat, dann weniger Punkte, dann das Los.",
    "tournament.ranking.league": (
        "Eine Stufe bringt den Anteil deines Tisches, den du schlägst: 0 bis 100. Bei "
        "Gleichstand zählen Siege, dann weniger Punkte, dann die frühere Anmeldung."
    ),
    "tournament.standing": "{rank}. {name}: Wertung {score}, Siege {wins}, Punkte {points}.",
    "tournament.withdrawn": "ausgestiegen",
    "confirm.leave_league": (
        "Die Liga verlassen? Deine Wertung bleibt, aber verpasste Stufen bringen nichts."
    ),
}
