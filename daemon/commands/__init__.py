"""One module per `hopperd` command, holding a function of the same name."""
