"""Controls that know nothing of the session, shared by panels and dialogs."""
