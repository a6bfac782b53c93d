"""Getting in, and failing to."""

TEXTS = {
    "failed": "{address} ended the connection: {text}",
    "failed.unknown_host": (
        "No computer is called {host}: check the spelling, or use the numbers that the server "
        "prints."
    ),
    "failed.refused": (
        "Nothing listens at {address}: check that maumau-server runs there, and on that port."
    ),
    "failed.unreachable": (
        "{address} cannot be reached: check the address, your network, the host's firewall (on "
        'Windows also for "Public" networks) and on macOS your terminal\'s Local Network '
        "permission."
    ),
    "failed.no_answer": (
        "Something listens at {address} but does not answer as Mau-Mau: check the port."
    ),
    "failed.not_maumau": "What listens at {address} is not a Mau-Mau server: check the port.",
    "failed.gave_up": "{address} has not come back: start the server again, then this client.",
    "failed.wrong_version": (
        "{address} speaks another version of the protocol: get its client from http://{address}/"
    ),
    "failed.password_needed": "{address} needs a password: give it with --password.",
    "failed.wrong_password": "The password is wrong: ask the host for it.",
    "failed.too_many_tries": "Too many wrong passwords: wait a moment and try again.",
    "failed.name_taken": "The name {name} is taken, but {free} is free.",
    "failed.bad_name": "A name must have 1 to 20 visible characters.",
    "failed.removed": "The table's host has removed you.",
    "failed.taken_over": (
        "Another client has taken over as {name}, here or on another computer. To play twice, "
        "give each its own --name."
    ),
    "failed.server_full": "{address} is full: try again later.",
    "failed.too_many_connections": (
        "{address} has too many connections from this computer: close some."
    ),
    "failed.too_fast": (
        "The server ended the connection, as too much was sent too fast: start again."
    ),
    "bad_host": (
        '"{text}" is not an address: type it like 192.168.1.5, kitchen-pc:7000 or [fe80::1]:7000.'
    ),
    "bad_port": '"{text}" has no valid port: after the colon comes a number from 1 to 65535.',
    "no_terminal": "The game needs a terminal: run it in one, or use --plain or --autoplay.",
    "no_server_started": "The server did not start. {reason}",
    "none_found": "No server was found on this network: give its address.",
    "several_found": "Several servers were found: give one of {addresses}.",
    "name_the_table": "There are several tables: name one with --table.",
    "flags_clash": "{first} and {second} do not go together",
    "flag_needs": "{first} needs {second}",
    "cannot_save": "Cannot save in {folder} ({reason}), so a restart will not get your seat back.",
    "seat_kept": "Your seat is kept for ten minutes. The same command takes you back.",
    "ask.name": "What is your name?",
    "ask.password": "This server needs a password.",
    "ask.address": "The server's address?",
    "ask.table": "A name for the new table?",
    "ask.name_or_code": "Another name, or a move code?",
    "connecting": "Connecting to {address}…",
    "starting": "Shuffling…",
    "find.looking": "Looking for games on this network…",
    "find.none": "No game found yet. Still looking…",
    "find.choose": "Choose a game.",
    "find.server": "{name} at {address} (people: {people}, tables: {tables})",
    "find.solo": "Play against bots",
    "find.serve": "Host a game for this network",
    "find.address": "Type an address",
    "find.help": (
        "Is one running? Its host must let Python through the firewall: on Windows also for "
        '"Public" networks. On macOS 15, both of you allow the terminal under System Settings >'
        " Privacy & Security > Local Network."
    ),
    "failed.wrong_code": "That move code is wrong, used up or too old, or is not for {name}.",
    "failed.kicked": "The organiser has sent you out. You may come back.",
    "failed.banned": "The organiser has banned you, or your address, from this server.",
    "failed.encrypted_only": "{address} takes only encrypted connections, and this one is not.",
    "failed.standby": "{address} only keeps the standby's copy: join the host.",
    "failed.other_server": "A different server answers at {address} now. Nothing was sent to it.",
    "failed.key_changed": (
        "The key of the server at {address} has changed, so nothing was sent to it. Once you "
        "have compared fingerprints with the host, start the client on a terminal and answer "
        "yes."
    ),
    "failed.not_encrypted": "The server at {address} does not encrypt, so nothing was sent to it.",
    "failed.older_copy": "The party has moved on from {address}: ask for the new address.",
    "doubt.other_server": (
        'A different server, "{name}", answers at {address} now, and your game is not there. '
        "{risks}Join it?"
    ),
    "doubt.key_changed": (
        "The key of the server at {address} has changed: someone may be posing as it, to get "
        "your seat or the password. Its fingerprint was {expected} and is now {fingerprint}. "
        "Does the host's own screen show the new one?"
    ),
    "doubt.not_encrypted": (
        "The server at {address} used to encrypt, and no longer does: someone may be posing as "
        "it. Anyone on this network could read your hand and the password. Join anyway?"
    ),
    "doubt.older_copy": (
        "The party has moved to another computer, and {address} has only an older copy of it. "
        "Join that copy anyway?"
    ),
    "doubt.password": "It would get the password that you gave.",
    "server.encrypted": "Encrypted. The server's fingerprint: {fingerprint}",
    "server.clear": (
        "Not encrypted: this server is too old for that, so anyone on the network can read along."
    ),
    "server.party": "The party: {title}.",
    "server.organisers": "Organisers: {names}.",
    "move.code": (
        "The move code for {name} is {code}. It works once, for ten minutes. On the new "
        "computer, run this and give that name:"
    ),
    "move.if_yours": (
        "If it is yours, get a move code from the organiser, or on your old computer: Tab, "
        '"change computers" (in line mode: move).'
    ),
    "move.bad_code": "A move code has six digits.",
    "key.move": "change computers",
    "title.move": "Changing computers",
}
