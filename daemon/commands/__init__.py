"""One module per `hopperd` command."""
