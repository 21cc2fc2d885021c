"""The pictures: a card table with the characters, the stacks and each player's cards."""
