"""The standby, and moving the party."""

TEXTS = {
    "key.standby": "be the standby",
    "key.take_over": "take the party over",
    "key.hand_over": "hand over, then quit",
    "standby.offer": (
        "The standby keeps a live copy of the party, with every hand, and can carry on if the "
        "host goes. Offer this computer?"
    ),
    "standby.offered": "Offered. The copy begins when an organiser accepts.",
    "standby.offers": "Offering to be the standby: {names}.",
    "standby.not_needed": "This computer has the party already.",
    "standby.held_by": "{name} is the standby, and has a copy of every hand.",
    "standby.none": "There is no standby now.",
    "standby.following": "This computer is the standby. Keep this window open.",
    "standby.hosting": "This computer runs the party now. Keep this window open.",
    "standby.moved": "The party has moved to another computer.",
    "standby.handing_over": "Handing the party over…",
    "standby.take_over": (
        "The host has fallen silent. If the others are still playing, only you have lost the "
        "network, and taking over would split the party. Take over on this computer?"
    ),
    "standby.ended": "This computer is no longer the standby. {reason}",
    "standby.kept": 'The party has stopped. To resume it: maumau-server --data "{folder}"',
    "standby.to_accept": "Press A, then S, to accept.",
    "standby.to_accept.spoken": "Type admin standby and the name to accept.",
    "standby.goes_on": "The party goes on without this computer.",
    "confirm.standby": (
        "This computer is the standby: without it, the party ends when the host goes. Quit?"
    ),
    "confirm.hosting_moved": (
        "The party runs on this computer: quitting stops the game for everyone. Quit?"
    ),
}
