"""Messages at a table. They stay outside its history, so that they can be erased."""
