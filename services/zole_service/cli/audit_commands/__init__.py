"""The subcommands of `zole audit`. Each module here has a click `command`."""
