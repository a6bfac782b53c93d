"""What --help says."""

TEXTS = {
    "flag.about": "Play Mau-Mau with everyone on your network.",
    "flag.address": "the server (default: search the network); with --serve, where to listen",
    "flag.name": "your name (default: the last one used)",
    "flag.table": "join this table, or create it",
    "flag.data": "where settings and tokens are kept",
    "flag.password": "the server's password; also read from MAUMAU_PASSWORD",
    "flag.solo": "play against three bots",
    "flag.serve": "host a game for the network, and sit down",
    "flag.watch": "watch without playing",
    "flag.tournament": "enter the server's tournament",
    "flag.wall": "show all tables on a big screen",
    "flag.plain": "line by line, for screen readers and pipes",
    "flag.ascii": "use no Unicode",
    "flag.lang": "the language; remembered",
    "flag.bell": "ring on your turn; remembered",
    "flag.four-colours": "give each suit its own colour; remembered",
    "flag.autoplay": "play legal moves without a screen",
    "flag.rounds": "with --autoplay: leave after N rounds",
    "flag.start-at": "with --autoplay: as host, deal once P seats are filled (default: 2)",
}
