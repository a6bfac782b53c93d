"""What --help says."""

TEXTS = {
    "flag.about": "Spiel Mau-Mau mit allen in deinem Netz.",
    "flag.address": "der Server (Vorgabe: im Netz suchen); mit --serve: wo er lauscht",
    "flag.name": "dein Name (Vorgabe: der zuletzt benutzte)",
    "flag.table": "an diesen Tisch setzen oder ihn eröffnen",
    "flag.data": "wo Einstellungen und Schlüssel liegen",
    "flag.password": "das Passwort des Servers; auch aus MAUMAU_PASSWORD",
    "flag.solo": "gegen drei Bots spielen",
    "flag.serve": "ein Spiel für das Netz eröffnen und mitspielen",
    "flag.watch": "zuschauen, ohne mitzuspielen",
    "flag.tournament": "am Turnier des Servers teilnehmen",
    "flag.wall": "alle Tische auf einer Leinwand zeigen",
    "flag.plain": "Zeile für Zeile, für Screenreader und Pipes",
    "flag.ascii": "kein Unicode verwenden",
    "flag.lang": "die Sprache; wird gemerkt",
    "flag.bell": "klingeln, wenn du dran bist; wird gemerkt",
    "flag.four-colours": "jede Farbe in eigener Farbe; wird gemerkt",
    "flag.autoplay": "ohne Bildschirm gültige Züge spielen",
    "flag.rounds": "mit --autoplay: nach N Runden gehen",
    "flag.start-at": "mit --autoplay: als Leitung geben, sobald P Plätze besetzt sind (Vorgabe: 2)",
    "flag.motion": "Karten in Bewegung zeigen; wird gemerkt",
    "flag.faces": "wie Karten aussehen und heißen; wird gemerkt",
    "flag.version": "die Version anzeigen",
    "flag.code": "ein Umzugscode, um deinen Platz von einem anderen Rechner zu holen",
    "flag.preset": "mit --solo oder --serve: das Spiel, eingebaut oder von dir gespeichert",
    "flag.rules": (
        "mit --solo oder --serve: eine Regeldatei, auch zusätzlich zu einem eingebauten --preset"
    ),
}
