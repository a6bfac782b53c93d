"""The standby, and moving the party."""

TEXTS = {
    "key.standby": "Reserve werden",
    "key.take_over": "die Party übernehmen",
    "key.hand_over": "übergeben und beenden",
    "standby.offer": (
        "Die Reserve hält eine laufende Kopie der Party, mit allen Händen, und kann "
        "weitermachen, wenn der Server ausfällt. Diesen Rechner anbieten?"
    ),
    "standby.offered": "Angeboten. Die Kopie beginnt, wenn die Orga zustimmt.",
    "standby.offers": "Als Reserve bietet sich an: {names}.",
    "standby.not_needed": "Dieser Rechner hat die Party schon.",
    "standby.held_by": "{name} ist die Reserve und hat eine Kopie aller Hände.",
    "standby.none": "Es gibt jetzt keine Reserve.",
    "standby.following": "Dieser Rechner ist die Reserve. Lass dieses Fenster offen.",
    "standby.hosting": "Die Party läuft jetzt auf diesem Rechner. Lass dieses Fenster offen.",
    "standby.moved": "Die Party ist auf einen anderen Rechner umgezogen.",
    "standby.handing_over": "Die Party wird übergeben…",
    "standby.take_over": (
        "Der Server antwortet nicht mehr. Wenn die anderen noch spielen, bist nur du ohne Netz,"
        " und Übernehmen würde die Party spalten. Auf diesem Rechner übernehmen?"
    ),
    "standby.ended": "Dieser Rechner ist nicht mehr die Reserve. {reason}",
    "standby.kept": 'Die Party ist angehalten. Weiter geht es mit: maumau-server --data "{folder}"',
    "standby.to_accept": "Drück A und dann S, um anzunehmen.",
    "standby.to_accept.spoken": "Schreib admin standby und den Namen, um anzunehmen.",
    "standby.goes_on": "Die Party geht ohne diesen Rechner weiter.",
    "confirm.standby": (
        "Dieser Rechner ist die Reserve: Ohne sie endet die Party, wenn der Server ausfällt. "
        "Beenden?"
    ),
    "confirm.hosting_moved": (
        "Die Party läuft auf diesem Rechner: Beenden hält das Spiel für alle an. Beenden?"
    ),
}
