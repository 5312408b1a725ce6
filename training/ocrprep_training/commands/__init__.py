"""The command line: each module declares its options and passes them on."""
