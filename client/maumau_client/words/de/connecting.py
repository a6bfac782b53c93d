"""Getting in, and failing to."""

TEXTS = {
    "failed": "{address} hat die Verbindung beendet: {text}",
    "failed.unknown_host": (
        "Kein Rechner heißt {host}: Prüf die Schreibweise oder nimm die Zahlen, die der Server "
        "anzeigt."
    ),
    "failed.refused": (
        "Bei {address} antwortet nichts: Prüf, ob maumau-server dort und auf diesem Port läuft."
    ),
    "failed.unreachable": (
        "{address} ist nicht erreichbar: Prüf die Adresse, dein Netz, die Firewall des Servers "
        "(unter Windows auch für „Öffentliche“ Netzwerke) und unter macOS die Berechtigung "
        "„Lokales Netzwerk“ deines Terminals."
    ),
    "failed.no_answer": (
        "Bei {address} lauscht etwas, antwortet aber nicht wie Mau-Mau: Prüf den Port."
    ),
    "failed.not_maumau": "Bei {address} läuft kein Mau-Mau-Server: Prüf den Port.",
    "failed.gave_up": "{address} kam nicht wieder: Starte den Server neu, dann diesen Client.",
    "failed.wrong_version": (
        "{address} spricht eine andere Protokollversion: Hol den Client von http://{address}/"
    ),
    "failed.password_needed": "{address} verlangt ein Passwort: Gib es mit --password an.",
    "failed.wrong_password": "Das Passwort ist falsch: Frag nach dem richtigen.",
    "failed.too_many_tries": "Zu viele falsche Passwörter: Warte kurz und versuch es wieder.",
    "failed.name_taken": "Der Name {name} ist vergeben, aber {free} ist frei.",
    "failed.bad_name": "Ein Name muss 1 bis 20 sichtbare Zeichen haben.",
    "failed.removed": "Die Tischleitung hat dich entfernt.",
    "failed.taken_over": (
        "Ein anderer Client spielt jetzt als {name}, hier oder auf einem anderen Rechner. Für "
        "zwei Plätze braucht jeder seinen eigenen --name."
    ),
    "failed.server_full": "{address} ist voll: Versuch es später.",
    "failed.too_many_connections": (
        "{address} hat zu viele Verbindungen von diesem Rechner: Schließ ein paar."
    ),
    "failed.too_fast": "Der Server hat getrennt, weil zu viel zu schnell kam: Starte neu.",
    "bad_host": (
        "„{text}“ ist keine Adresse: Schreib sie wie 192.168.1.5, kueche-pc:7000 oder "
        "[fe80::1]:7000."
    ),
    "bad_port": (
        "„{text}“ hat keinen gültigen Port: Nach dem Doppelpunkt kommt eine Zahl von 1 bis 65535."
    ),
    "no_terminal": (
        "Das Spiel braucht ein Terminal: Starte es in einem, oder nimm --plain oder --autoplay."
    ),
    "no_server_started": "Der Server ist nicht gestartet. {reason}",
    "none_found": "In diesem Netz wurde kein Server gefunden: Gib seine Adresse an.",
    "several_found": "Es wurden mehrere Server gefunden: Gib einen von {addresses} an.",
    "name_the_table": "Es gibt mehrere Tische: Nenn einen mit --table.",
    "flags_clash": "{first} und {second} passen nicht zusammen",
    "flag_needs": "{first} braucht {second}",
    "cannot_save": (
        "In {folder} lässt sich nichts speichern ({reason}), nach einem Neustart ist dein Platz"
        " also weg."
    ),
    "seat_kept": "Dein Platz bleibt zehn Minuten reserviert. Derselbe Befehl bringt dich zurück.",
    "ask.name": "Wie heißt du?",
    "ask.password": "Dieser Server verlangt ein Passwort.",
    "ask.address": "Die Adresse des Servers?",
    "ask.table": "Ein Name für den neuen Tisch?",
    "ask.name_or_code": "Ein anderer Name, oder ein Umzugscode?",
    "connecting": "Verbinde mit {address}…",
    "starting": "Mische…",
    "find.looking": "Suche Spiele in diesem Netz…",
    "find.none": "Noch kein Spiel gefunden. Die Suche läuft weiter…",
    "find.choose": "Wähl ein Spiel.",
    "find.server": "{name} unter {address} (Leute: {people}, Tische: {tables})",
    "find.solo": "Gegen Bots spielen",
    "find.serve": "Ein Spiel für dieses Netz eröffnen",
    "find.address": "Eine Adresse eingeben",
    "find.help": (
        "Läuft eines? Wer es anbietet, muss Python durch die Firewall lassen: unter Windows "
        "auch für „Öffentliche“ Netzwerke. Unter macOS 15 erlaubt ihr beide das Terminal unter "
        "Systemeinstellungen > Datenschutz & Sicherheit > Lokales Netzwerk."
    ),
    "failed.wrong_code": (
        "Dieser Umzugscode ist falsch, verbraucht oder zu alt, oder nicht für {name}."
    ),
    "failed.kicked": "Die Orga hat dich hinausgeschickt. Du darfst wiederkommen.",
    "failed.banned": "Die Orga hat dich oder deine Adresse auf diesem Server gesperrt.",
    "failed.encrypted_only": (
        "{address} nimmt nur verschlüsselte Verbindungen an, und diese ist es nicht."
    ),
    "failed.standby": "{address} hält nur die Reserve bereit: Verbinde dich mit dem Server selbst.",
    "failed.other_server": (
        "Unter {address} antwortet jetzt ein anderer Server. Ihm wurde nichts gesendet."
    ),
    "failed.key_changed": (
        "Der Schlüssel des Servers unter {address} hat sich geändert, darum wurde ihm nichts "
        "gesendet. Wenn du die Fingerabdrücke verglichen hast, starte den Client in einem "
        "Terminal und antworte mit Ja."
    ),
    "failed.not_encrypted": (
        "Der Server unter {address} verschlüsselt nicht, darum wurde ihm nichts gesendet."
    ),
    "failed.older_copy": "Die Party ist von {address} weggezogen: Frag nach der neuen Adresse.",
    "doubt.other_server": (
        "Unter {address} antwortet jetzt ein anderer Server, „{name}“, und dein Spiel ist nicht"
        " dort. {risks}Beitreten?"
    ),
    "doubt.key_changed": (
        "Der Schlüssel des Servers unter {address} hat sich geändert: Vielleicht gibt sich "
        "jemand für ihn aus, um deinen Platz oder das Passwort zu bekommen. Sein Fingerabdruck "
        "war {expected} und ist jetzt {fingerprint}. Zeigt der Server selbst den neuen an?"
    ),
    "doubt.not_encrypted": (
        "Der Server unter {address} hat früher verschlüsselt und tut es nicht mehr: Vielleicht "
        "gibt sich jemand für ihn aus. Alle in diesem Netz könnten deine Hand und das Passwort "
        "lesen. Trotzdem beitreten?"
    ),
    "doubt.older_copy": (
        "Die Party ist auf einen anderen Rechner umgezogen, und {address} hat nur einen älteren"
        " Stand. Trotzdem dort beitreten?"
    ),
    "doubt.password": "Er bekäme das Passwort, das du angegeben hast.",
    "server.encrypted": "Verschlüsselt. Fingerabdruck des Servers: {fingerprint}",
    "server.clear": (
        "Nicht verschlüsselt: Dieser Server ist zu alt dafür, also können alle im Netz mitlesen."
    ),
    "server.party": "Die Party: {title}.",
    "server.organisers": "Organisation: {names}.",
    "move.code": (
        "Der Umzugscode für {name} ist {code}. Er gilt einmal, zehn Minuten lang. Starte auf "
        "dem neuen Rechner dies, und gib diesen Namen an:"
    ),
    "move.if_yours": (
        "Ist es deiner, hol dir einen Umzugscode von der Orga oder auf deinem alten Rechner: "
        "Tab, „Rechner wechseln“ (im Zeilenmodus: umzug)."
    ),
    "move.bad_code": "Ein Umzugscode hat sechs Ziffern.",
    "key.move": "Rechner wechseln",
    "title.move": "Rechner wechseln",
}
