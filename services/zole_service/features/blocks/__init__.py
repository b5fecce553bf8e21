"""Players who want nothing to do with another: no words, invitations or quick matches."""
