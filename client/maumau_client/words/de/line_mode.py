"""Line mode and autoplay."""

TEXTS = {
    "plain.welcome": "Verbunden als {name}. Schreib hilfe für die Befehle.",
    "plain.offline": "Die Verbindung ist weg. Verbinde neu…",
    "plain.online": "Wieder verbunden.",
    "plain.table": "Tisch {name}.",
    "plain.top": "Oben liegt {card}.",
    "plain.wish": "Gewünscht: {suit}.",
    "plain.order": "Danach: {players}.",
    "plain.holds": "{name} mit {cards}",
    "plain.hand": "Deine Hand: {cards}.",
    "plain.fits": "Du kannst legen: {cards}.",
    "plain.seconds": "Noch {seconds} Sekunden.",
    "plain.seat": "{name}: Siege {wins}, Punkte {points}.",
    "plain.left_with": "{name} bleibt auf {cards} sitzen: {points} Punkte.",
    "plain.start": "Schreib start zum Geben oder bot für einen Bot.",
    "plain.stand_in": "Drück Enter, um wieder zu übernehmen.",
    "plain.lobby": (
        "Du bist in der Lobby. Schreib tisch oder zuschauen und einen Tischnamen. Die Tische:"
    ),
    "plain.listed": "{name}, {state}, {preset}: {players}.",
    "plain.score": (
        "{rank}. {name}: Runden {rounds}, Siege {wins}, Punkte {points}, Rufe vergessen {missed}."
    ),
    "plain.round": "Wiederholung {number}: {table}, gewonnen von {winner}.",
    "plain.open_hand": "{name} hält {cards}.",
    "plain.too_long": "Die Zeile ist zu lang.",
    "plain.unknown": "„{text}“ ist keine Karte und kein Befehl. Schreib etwa herz 7, oder hilfe.",
    "plain.usage": "Schreib es so: {usage}",
    "plain.which_suit": "Welche Farbe wünschst du dir?",
    "plain.nearest": "„{text}“ gibt es nicht. Meinst du {nearest}?",
    "plain.values": "{name} kann sein: {values}.",
    "plain.confirm": "{question} Schreib ja oder nein.",
    "plain.none": "In diesem Netz wurde kein Spiel gefunden.",
    "plain.choose": "Schreib eine Zahl oder eine Adresse, oder drück Enter, um neu zu suchen.",
    "plain.cards": (
        "herz 7, h7, 7h, eichel unter, joker, kreuz bube herz: eine Karte legen und eine Farbe "
        "wünschen. Mit mau dahinter rufst du dabei."
    ),
    "command.draw": "ziehen: eine Karte oder die Strafe nehmen",
    "command.pass": "passen: die gezogene Karte behalten oder aussetzen",
    "command.mau": "mau: {call} rufen",
    "command.catch": "erwischt: einen vergessenen Ruf melden",
    "command.hint": "tipp: was ein Bot legen würde",
    "command.hand": "hand: deine Karten",
    "command.look": "stand: wie es steht",
    "command.players": "leute: wer da ist, und die Wertung",
    "command.rules": "regeln [SPIEL]: die Regeln dieses Tisches, oder die eines Spiels",
    "command.start": "start: die nächste Runde geben",
    "command.bot": "bot [STÄRKE] [NAME]: einen Bot holen oder ändern",
    "command.remove": "entfernen NAME: jemanden vom Tisch nehmen",
    "command.set": (
        "setze NAME WERT: spiel, sekunden, runden, punkte, tempo (der Bots) oder eine "
        "Hausregel; setze allein nennt alle"
    ),
    "command.say": "sag TEXT: chatten",
    "command.react": "reagiere schön, autsch, haha, schneller oder gutes-spiel: reagieren",
    "command.join": "tisch NAME: an einen Tisch setzen oder ihn eröffnen",
    "command.watch": "zuschauen NAME: einem Tisch zuschauen",
    "command.leave": "lobby: in die Lobby gehen",
    "command.scores": (
        "bestenliste [PARTY]: die Bestenliste, oder die einer früheren Party nach ihrer Nummer"
    ),
    "command.replay": "wiederholung [[vor] NUMMER]: gespielte Runden auflisten oder eine erzählen",
    "command.tournament": (
        "turnier [eröffnen [liga] [GRÖSSE RUNDEN] [SPIEL] [stufen N] [bots STÄRKE], mitmachen, "
        "aussteigen oder start [warten]]: das Turnier ansehen oder mitmachen"
    ),
    "command.bell": "klingel: die Klingel ein- oder ausschalten",
    "command.help": "hilfe [BEFEHL]: diese Liste, oder eine Zeile daraus",
    "command.quit": "ende: das Spiel verlassen",
    "autoplay.result": "{table}, Runde {number}: {winner} gewinnt.",
    "plain.perhaps_lost": "Dein letzter Befehl ist vielleicht nicht angekommen.",
    "plain.offline.shutdown": "Der Server wurde beendet. Warte, bis er wiederkommt…",
    "plain.offline.moved": "Die Party zieht auf einen anderen Rechner um…",
    "plain.follow": "Darunter gilt weiter {card}.",
    "plain.places": "Plätze: {places}. Verloren hat: {loser}.",
    "plain.gone_out": "Du bist fertig und schaust den anderen zu.",
    "plain.match_wins": "Gewonnene Partien: {count}.",
    "plain.party": "Party {number}: {title}.",
    "plain.champions": "Turniersiege: {names}.",
    "plain.choose_game": (
        "Schreib regeln und einen Namen für mehr, oder setze spiel und einen Namen, um es zu "
        "spielen."
    ),
    "plain.settings": (
        "Schreib setze, einen Namen und einen Wert, etwa setze sekunden 30 oder setze play_on ja."
    ),
    "plain.text_length": "{name} hat bis zu {most} Zeichen.",
    "plain.card_keys": (
        "Schreib etwa karte pik könig ziehen 5, oder karte pik könig aufheben rote 9, 8. Eine "
        "Karte hat:"
    ),
    "plain.start_or_wait": "Schreib turnier start warten, damit sie zu Ende spielen können.",
    "plain.organiser": "Du organisierst hier mit. Schreib admin für deine Befehle.",
    "plain.ban_anyway": "Um trotzdem zu sperren, wiederhole es mit --yes am Ende.",
    "plain.hand_over": "Oder schreib übergeben, damit die Party erst zu {name} umzieht.",
    "plain.now_or_wait": (
        "Wiederhole es mit wait am Ende, damit sie zu Ende spielen können, oder mit now."
    ),
    "plain.may_enter": "Schreib turnier mitmachen, um mitzuspielen.",
    "plain.may_start": "Schreib turnier start, wenn alle angemeldet sind.",
    "plain.unchanged": "Das ist schon so.",
    "plain.pace": "Die Bots brauchen jetzt {seconds:g} s für einen Zug.",
    "plain.sheet_round": "Runde {number}, gewonnen von {winner}: {points}.",
    "plain.standing": "In der Liga: {standing}",
    "command.host": (
        "leitung pause, weiter, abbrechen, mischen, sperren, freigeben, abgeben NAME oder "
        "zulassen NAME: deinen Tisch leiten"
    ),
    "command.games": "spiele: die Spiele zur Auswahl",
    "command.card": (
        "karte KARTE [NAME WERT]: hören oder ändern, was eine Karte tut, etwa karte pik könig "
        "ziehen 5"
    ),
    "command.save": "speichern NAME: die Regeln dieses Tisches in deine Spieleliste aufnehmen",
    "command.server": "server: sein Fingerabdruck, wer organisiert, und die Reserve",
    "command.move": "umzug: einen Code für einen anderen Rechner holen",
    "command.standby": (
        "reserve: diesen Rechner als Reserve anbieten, oder von einem stummen Server übernehmen"
    ),
    "command.admin": "admin [WÖRTER]: Befehle zum Organisieren",
    "command.faces": (
        "blatt tisch, französisch, deutsch oder schweizerisch: wie die Karten für dich heißen"
    ),
    "command.sheet": "zettel: die Punkte der Partie, Runde für Runde",
    "nearest": "Meinst du {name}?",
    # What follows a command. In English, each is typed as its key.
    "word": "{value}",
    "word.before": "vor",
    "word.open": "eröffnen",
    "word.enter": "mitmachen",
    "word.withdraw": "aussteigen",
    "word.wait": "warten",
    "word.now": "sofort",
    "word.league": "liga",
    "word.knockout": "ko",
    "word.stages": "stufen",
    "word.resume": "weiter",
    "word.call_off": "abbrechen",
    "word.shuffle": "mischen",
    "word.lock": "sperren",
    "word.unlock": "freigeben",
    "word.let_in": "zulassen",
    "word.hand_over": "übergeben",
    "word.game": "spiel",
    "word.seconds": "sekunden",
    "word.rounds": "runden",
    "word.points": "punkte",
    "word.pace": "tempo",
    "word.nice": "schön",
    "word.ouch": "autsch",
    "word.hurry": "schneller",
    "word.good_game": "gutes-spiel",
    "word.table": "tisch",
    "word.french": "französisch",
    "word.german": "deutsch",
    "word.swiss": "schweizerisch",
    "word.draw": "ziehen",
    "word.target": "wer",
    "word.skip": "aussetzen",
    "word.reverse": "wenden",
    "word.wish": "wünschen",
    "word.again": "nachlegen",
    "word.on": "auf",
    "word.next": "danach",
    "word.stack": "kontern",
    "word.cancel": "aufheben",
    "word.wins": "gewinnt",
    "word.doubles": "verdoppelt",
    "word.none": "keine",
    "word.pass": "abgeben",
}
