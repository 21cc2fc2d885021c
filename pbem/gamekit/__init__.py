"""The kit for writing a game: the contract, moves, dice, and the words of mail and replies."""
